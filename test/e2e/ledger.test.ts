import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { INTENTS, ISSUES, intent, issue, SPECS, spec } from "../support/records.ts";
import { testMachine } from "../support/scratch.ts";

const OPEN = `${ISSUES}/open/iss-1-total.md`;
const RESOLVED = `${ISSUES}/resolved/iss-1-total.md`;
const contents = (repository, path, encoding = "utf8") => readFileSync(join(repository.root, path), encoding);

test("capture writes the strict form from a subfolder, with no origin", async () => {
  const mine = testMachine().repository({ "src/total.ts": "", ...issue(1), ...issue(2) });
  mine.git("remote", "remove", "origin");
  const options = ["--category", "bug", "--found-at", "total.ts:3", "--remedy", 'Say "0"\nin C:\\a', "--json"];
  const { json } = await mine.abcd(
    ["capture", "-", ...options, "--blocked-by", "iss-1", "--blocked-by", "ISS-2,iss-1"],
    {
      cwd: join(mine.root, "src"),
      input: "\ufeffCafé total: off by $(one)\r\n---\r\n\x1b[31mMore.\x1b[0m\r\n",
    },
  );
  expect(json.id).toMatch(/^iss-\d{16}$/);
  expect(json.path).toBe(`${ISSUES}/open/${json.id}-cafe-total-off-by-one.md`);
  expect(contents(mine, json.path)).toBe(String.raw`---
schema_version: 1
id: "${json.id}"
slug: "cafe-total-off-by-one"
severity: "minor"
category: "bug"
source: "user-observation"
found_during: "manual-capture"
found_at: "src/total.ts:3"
remedy: "Say \"0\" in C:\\a"
blocked_by: [iss-1, iss-2]
---

Café total: off by $(one)
---
More.
`);
  expect((await mine.abcd(["ready", json.id])).stdout).toMatch(
    /is ready \(blocked by iss-1, iss-2\).*\nNext: finish iss-1, iss-2/,
  );
});

test("the commands that capture prints put the record on origin", async () => {
  const mine = testMachine().repository({ "src/total.ts": "" });
  const cwd = join(mine.root, "src");
  const lines = (await mine.abcd(["capture", "合計が違う"], { cwd })).stdout.split("\n");
  const id = /^ {2}abcd send (\S+)$/.exec(lines.at(-1))[1];
  await mine.machine.run(["sh", "-ec", lines.slice(-4, -1).join("\n")], { cwd });
  expect(mine.originGit("ls-tree", "-r", "--name-only", "trunk", ISSUES)).toBe(`${ISSUES}/open/${id}-untitled.md`);
});

test("ready gives a captured intent's causes, and lists what is ready past a broken record", async () => {
  const mine = testMachine().repository({ ...issue(10), ...issue(2, { severity: "big" }), ...intent(1), ...spec(9) });
  const { json } = await mine.abcd(["capture", "--intent", "Export to PDF", "--json"]);
  const one = await mine.abcd(["ready", json.id, "--json"]);
  expect(one).toMatchObject({ exitCode: 1, json: { ready: false, title: "Export to PDF", causes: { length: 3 } } });
  const all = await mine.abcd(["ready"]);
  expect(all.exitCode).toBe(0);
  expect(all.stdout).toMatch(/^itd-1 {3}Export to CSV\niss-10 {2}The total is off by one\nNext: `abcd send itd-1`/);
  expect(all.stderr).toContain("iss-2-total.md: line 5");
});

test("ready's next step fits the cause", async () => {
  const mine = testMachine().repository({ ...issue(1), ...intent(1, { blocked_by: ["iss-1"] }), ...spec(9) });
  expect((await mine.abcd(["ready", "itd-1"])).stdout).toContain("Next: finish iss-1");
  await mine.abcd(["resolve", "iss-1", "Done."]);
  expect((await mine.abcd(["ready", "iss-1"])).stdout).toContain("Next: `abcd ready` lists");
});

test("bad input is refused, and changes nothing", async () => {
  const mine = testMachine().repository({ ...issue(1), ...intent(1, { state: "drafts" }) });
  for (const [args, code, input] of [
    [["capture", " "], "usage"],
    [["capture", "-"], "usage", Buffer.from("caf\xe9", "latin1")],
    [["capture", "-"], "usage", "a".repeat(1024 * 1024)],
    [["capture", "a", "--intent", "--remedy", "b"], "usage"],
    [["capture", "a", "--blocked-by", "iss-7"], "unknown-item"],
    [["capture", "a", "--intent", "--blocked-by", "42"], "not-a-record"],
    [["resolve", "1"], "not-a-record"],
    [["resolve", "iss-1", "a", "--resolution", "b"], "usage"],
    [["resolve", "iss-1", "--commit", "nowhere"], "usage"],
    [["resolve", "itd-1", "--wontfix"], "usage"],
    [["resolve", "itd-1"], "not-resolvable"],
  ]) {
    const { json } = await mine.abcd([...args, "--json"], { input: input ?? "" });
    expect([args, json.error?.code]).toEqual([args, code]);
  }
  expect(mine.git("status", "--porcelain")).toBe("");
});

test("resolve keeps every other byte, and is harmless run twice", async () => {
  const typed = issue(1, { impact: "\n  internal\n# kept", odd_key: "'kept'  ", body: "caf\xe9\n---\nimpact: a" })[
    OPEN
  ];
  const before = `\xef\xbb\xbf${typed.replaceAll("\n", "\r\n")}`;
  const mine = testMachine().repository({ [OPEN]: Buffer.from(before, "latin1") });
  const head = mine.git("rev-parse", "HEAD");
  const added = `resolution: "Counts from \\"0\\" \xc3\xa9"\r\nresolved_by:\r\n  commit: "${head}"\r\n`;
  const after = before.replace("impact: \r\n  internal", "impact: fix").replace("'kept'  \r\n", `$&${added}`);

  const first = await mine.abcd([
    "resolve",
    "iss-1",
    'Counts from "0" é',
    "--impact",
    "fix",
    "--commit",
    "HEAD",
    "--json",
  ]);
  expect(first.json).toMatchObject({ path: RESOLVED, moved: true });
  expect(await mine.abcd(["resolve", "iss-1", "Again", "--json"])).toMatchObject({
    exitCode: 0,
    json: { moved: false },
  });
  expect((await mine.abcd(["resolve", "iss-1", "--wontfix", "--json"])).json.error.code).toBe("not-resolvable");
  expect(contents(mine, RESOLVED, "latin1")).toBe(after);
  expect(existsSync(join(mine.root, OPEN))).toBe(false);
});

test("a move that fails leaves the record as it was", async () => {
  const mine = testMachine().repository({ ...issue(1), [`${ISSUES}/wontfix/README.md`]: "" });
  const args = ["resolve", "iss-1", "--wontfix", "--resolution", "By design", "--json"];
  chmodSync(join(mine.root, ISSUES, "wontfix"), 0o555);
  const failed = await mine.abcd(args);
  chmodSync(join(mine.root, ISSUES, "wontfix"), 0o755);
  expect(failed.json.error.code).toBe("record-unwritable");
  expect(mine.git("status", "--porcelain")).toBe("");
  expect(contents(mine, (await mine.abcd(args)).json.path)).toContain('\nwontfix_reason: "By design"\n---\n');
});

test("a bundle's spec closes with its last member", async () => {
  const files = { ...intent(1), ...intent(2), ...spec(9, { intents: "[itd-1, itd-2]" }), ...spec(8, { intent: "[" }) };
  const mine = testMachine().repository(files);
  expect((await mine.abcd(["resolve", "itd-1", "--json"])).json).toMatchObject({ state: "shipped", closedSpecs: [] });
  await mine.abcd(["resolve", "itd-2"]);
  mine.git("add", "-A");
  expect(mine.git("diff", "--cached", "--name-status").split("\n")).toEqual([
    `R100\t${INTENTS}/planned/itd-1-export.md\t${INTENTS}/shipped/itd-1-export.md`,
    `R100\t${INTENTS}/planned/itd-2-export.md\t${INTENTS}/shipped/itd-2-export.md`,
    `R100\t${SPECS}/open/spc-9-export.md\t${SPECS}/closed/spc-9-export.md`,
  ]);
});
