import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, inject, onTestFinished, test } from "vitest";
import { launchBrowser } from "../support/browser.ts";
import { issuePath } from "../support/hand-off.ts";
import { entry, inTerminal, morning } from "../support/land.ts";
import { fileMachine } from "../support/scratch.ts";

const machine = fileMachine();
const KEYS = "[q] quit";

test("review walks through all that waits, most urgent first, keeps each decision, and lands what was accepted", async () => {
  const repository = await morning(machine, { count: 6 });
  await repository.pass(
    {
      "iss-1": entry("One"),
      "iss-2": entry("Two"),
      "iss-3": { "three.txt": "\x1b]0;title\x07\n" },
      "iss-5": entry("Five"),
      "iss-6": entry("Six"),
    },
    { "iss-3": { needs: "Is three right?" } },
  );
  repository.handBack("iss-4", { "package.json": "{}\n" });
  await repository.json("collect", "iss-4");

  const printed = await repository.abcd(["review"]);
  expect(printed.stdout.match(/(?<=── )iss-\d/g)).toEqual(["iss-3", "iss-4", "iss-1", "iss-2", "iss-5", "iss-6"]);
  expect([printed.exitCode, printed.stdout.includes(KEYS)]).toEqual([0, false]);

  const paged = join(machine.folder, "paged");
  const first = inTerminal(repository, ["review"], { GIT_PAGER: `cat >'${paged}'`, NO_COLOR: "1" });
  const card = await first.type(KEYS, "d");
  for (const text of [
    "The text of iss-3.",
    "The work of iss-3.",
    "Is three right?",
    "calls: passed",
    "current",
    "three.txt",
  ])
    expect(card).toContain(text);
  await first.type(KEYS, "a");
  expect(readFileSync(paged, "utf8")).toContain("+�]0;title�");
  await first.type("[a] approve the tooling change", "a");
  await first.type(KEYS, "q");
  expect((await first.ended()).exitCode).toBe(0);
  expect((await repository.json()).needsYou).toEqual([]);

  const second = inTerminal(repository, ["review"]);
  expect(await second.type(KEYS, "r")).toContain("1 of 4 ── iss-1");
  await second.type("Your note", "Use fewer words\r");
  await second.type(KEYS, "x");
  await second.type("Why?", "Not needed\r");
  await second.type(KEYS, "e");
  expect(await second.type(KEYS, "s")).toContain("abcd edit iss-5 --done");
  expect(await second.type("Land 2 accepted items?", "p")).not.toContain("pull request");
  expect(await second.ended()).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Landed 2 of 2") });
  expect(await repository.states()).toEqual({
    "iss-1": "working",
    "iss-2": "dropped",
    "iss-3": "landed",
    "iss-4": "landed",
    "iss-5": "passed",
    "iss-6": "passed",
  });
  expect(repository.briefs()).toEqual([expect.stringContaining("Use fewer words")]);
});

test.runIf(inject("browser"))(
  "the page makes no request, shows every agent's word as text, folds what is large, and fits a phone in light and dark",
  async () => {
    const hostile =
      '<img src="http://127.0.0.1:9/i" onerror="document.title=1"><script>document.title=2</script></pre>';
    const lines = (count) => Array.from({ length: count }, (_, index) => `line ${index}\n`).join("");
    const repository = await morning(machine, { config: { toolingAllow: ["yarn.lock"] } });
    await repository.pass(
      {
        "iss-1": {
          "yarn.lock": lines(3),
          "long.txt": lines(500),
          "huge.txt": lines(6000),
          "line.txt": "old and new\n",
        },
        "iss-2": { "<b onclick=x>.html": `${hostile}\n${"w".repeat(400)}\n` },
      },
      { "iss-2": { did: hostile, needs: `Which? ${hostile}` } },
    );
    const { stdout: path } = await repository.abcd(["review", "--page"]);
    expect(repository.git("status", "--porcelain")).toBe("");
    expect((await repository.abcd(["review", "--page", "there.html"])).stdout).toBe(
      join(repository.root, "there.html"),
    );

    const browser = await launchBrowser(inject("browser"));
    onTestFinished(() => browser.close());
    const backgrounds = new Set();
    for (const colorScheme of ["light", "dark"]) {
      const page = await browser.newPage({ colorScheme, viewport: { width: 360, height: 740 } });
      const requests = [];
      page.on("request", (request) => requests.push(request.url()));
      await page.goto(pathToFileURL(path).href);
      expect(requests).toEqual([pathToFileURL(path).href]);
      expect(await page.locator("img, script, b, [onerror], [onclick]").count()).toBe(0);
      expect(await page.locator("nav a").allInnerTexts()).toEqual(["iss-2", "iss-1"]);
      expect((await page.locator("#iss-2").innerText()).split(hostile)).toHaveLength(5);
      expect(
        (await page.locator("details:not([open]) summary").allInnerTexts()).map((text) => text.split(" ")[0]),
      ).toEqual([issuePath("iss-2"), "huge.txt", "long.txt", "yarn.lock", issuePath("iss-1")]);
      expect(await page.locator("#iss-1 ins").allInnerTexts()).toContain(" and new");
      expect(await page.locator("#iss-1 .commands").innerText()).toContain("abcd land iss-1 --push");
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
      backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    }
    expect(backgrounds.size).toBe(2);
  },
);
