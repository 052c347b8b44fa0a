import { once } from "node:events";
import { get } from "node:http";
import { beforeAll, expect, inject, onTestFinished, test } from "vitest";
import { launchBrowser } from "../support/browser.ts";
import { issuePath, issueText, notifyAndWait, project, pushByHand, send } from "../support/hand-off.ts";
import { fileMachine } from "../support/scratch.ts";

const machine = fileMachine();
const ESCAPES = "\x1b[2J\x1b]0;title\x07\x9b31m\u202e";
const MARKUP = "**b** `c` [l](http://127.0.0.1/l) ![i](/i.png) <b>x</b> http://127.0.0.1/a $m$ 1/2, a@b; &lt; --x \\";
const shownAsText = `�[2J�]0;title��31m� ${MARKUP}`;
let repository = null;
let waiting = null;
const urlOf = async (...item) => (await repository.abcd(["ui", ...item, "--json"])).json.url;

beforeAll(async () => {
  repository = await project(machine, { files: { [issuePath("iss-2")]: issueText("iss-2") } });
  await urlOf();
  [waiting] = await Promise.all([send(repository), send(repository, "iss-2")]);
  const report = { state: "stopped", did: `${ESCAPES} ${MARKUP}\n\n${ESCAPES} again` };
  pushByHand(repository, () => {}, { ...report, item: "iss-2" });
  // With no record to give it a title, this one's report stands in the list.
  pushByHand(repository, () => {}, { ...report, item: "iss-3" });
  await notifyAndWait(repository, "iss-2");
});

test("terminal escapes and Markdown in a report stay text in list and show", async () => {
  const [list, show] = await Promise.all([repository.abcd(["list"]), repository.abcd(["show", "iss-2"])]);
  for (const { all } of [list, show]) {
    expect(all).toContain(shownAsText);
    expect(all).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  }
  expect(show.stdout).toContain("31m� again");
});

test("the address that ui gives answers under no other site's name, and an item with no hand-off has none", async () => {
  const url = await urlOf();
  const [answer] = await once(get(url, { headers: { host: `site.example:${new URL(url).port}` } }), "response");
  expect(answer.resume().statusCode).toBe(403);
  expect((await repository.abcd(["ui", "iss-3", "--json"])).json.error.code).toBe("no-hand-off");
});

test.runIf(inject("browser"))(
  "in a browser, the list and a hand-off's page tell item, state and deadline",
  async () => {
    const browser = await launchBrowser(inject("browser"));
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, timezoneId: "UTC", locale: "en-US" });
    const [list, first, second] = await Promise.all([urlOf(), urlOf("iss-1"), urlOf("iss-2")]);
    const expectOnScreen = async (locator) => {
      // The page draws itself several times, and an element that it has replaced has no box.
      const isInside = (box) => box !== null && box.x + box.width < 1366 && box.y + box.height < 768;
      await expect.poll(async () => isInside(await locator.first().boundingBox())).toBe(true);
    };
    async function details(url) {
      await page.goto(url);
      const frame = page.frameLocator('iframe[src*="Item"]');
      await frame.getByText("State:").waitFor();
      await expectOnScreen(frame.locator("li").last());
      return frame.locator("main");
    }

    await page.goto(list);
    const row = (item) => page.getByRole("row").filter({ hasText: `${item}@` });
    const due = new Date(waiting.deadline);
    const clock = due.toLocaleTimeString("en-US", { timeZone: "UTC" }).split(/\s/)[0];
    const time = new RegExp(` ${due.getUTCDate()}, ${due.getUTCFullYear()}.* ${clock}`);
    await expectOnScreen(row("iss-1").getByText("working"));
    await expectOnScreen(row("iss-1").getByRole("cell").filter({ hasText: time }));
    await expectOnScreen(row("iss-2").getByText("stopped"));

    await row("iss-1").getByRole("link", { name: "iss-1@" }).click();
    await expectOnScreen(page.getByText(/Waiting for a sign of life until \d{4}-\d\d-\d\dT[\d:]+Z/));

    expect((await (await details(first)).innerText()).trim().split("\n")).toEqual([
      "Item: iss-1: The total is off by one.",
      "State: working, waiting for the session’s report",
      `Deadline: ${waiting.deadline}`,
    ]);

    const stopped = await details(second);
    expect(await stopped.innerText()).toContain(`Report: stopped: ${shownAsText}\n`);
    expect(await stopped.locator(":not(ul, li, li > strong:first-child)").count()).toBe(0);
  },
);
