import { expect, test } from "vitest";
import { backlog, drain, results } from "../support/drain.ts";
import { localAgent, waitFor } from "../support/hand-off.ts";
import { issue } from "../support/records.ts";
import { fileMachine } from "../support/scratch.ts";

const machine = fileMachine();

/** Each rewrites the line that the one before it wrote, so no order but the right one applies. */
const AGENT = `test "$ABCD_ITEM" != iss-7 || exec node scripts/cloud/abcd.mjs hand-back --state stopped --kind stuck
echo "$(cat total.txt) $ABCD_ITEM" > total.txt
abcd resolve "$ABCD_ITEM" "Mended."
git add -A
git commit -m "Do $ABCD_ITEM" -m "Assisted-by: Test:script"
abcd hand-back --state handed-back --did "Done."`;

const after = (number, blocker) => issue(number, { blocked_by: `[iss-${blocker}]` });
const chain = (issues) =>
  backlog(machine, issues, {
    config: { connectors: localAgent(machine, AGENT), gates: [{ name: "total", run: "grep ^5 total.txt" }] },
  });
const json = async (repository, ...words) => (await repository.abcd([...words, "--json"])).json;

test("a chain of three passes in one drain, and lands in order, together or in parts", async () => {
  const repository = await chain([issue(4), after(3, 4), after(2, 3), issue(7), after(8, 7), after(9, 1)]);
  const rules = async (...flags) =>
    (await drain(repository, "--dry-run", ...flags)).json.dispositions.map(({ id, rule }) => `${id} ${rule}`);
  expect(await rules()).toContain("iss-3 blocked");
  expect(await rules("--stack")).toEqual([
    "iss-4 fields",
    "iss-7 fields",
    "iss-3 stacked",
    "iss-8 stacked",
    "iss-2 stacked",
    "iss-1 remedy",
    "iss-9 blocked",
  ]);

  const ended = await drain(repository, "--stack", "--parallel", "3", "--wait");
  expect(results(ended), ended.all).toMatchObject({
    "iss-4": "passed",
    "iss-3": "passed",
    "iss-2": "passed",
    "iss-7": "stopped",
    "iss-8": "passed-over",
  });
  expect(repository.git("log", "--format=%s", "origin/trunk..collect/iss-2")).toBe("Do iss-2\nDo iss-3\nDo iss-4");
  expect((await json(repository, "show", "iss-2", "--diff")).diff).toContain("-5 iss-4 iss-3\n");
  expect((await json(repository, "land", "iss-3", "--push")).items).toMatchObject([
    { outcome: "skipped", reason: { code: "blocker-not-landing" } },
  ]);

  // So that the first lands under another id.
  repository.publish({ "later.txt": "" });
  expect((await json(repository, "land", "iss-4", "--push")).state).toBe("pushed");
  expect(await json(repository, "show", "iss-2")).toMatchObject({
    state: "passed",
    fit: "behind",
    reason: null,
    notes: [expect.stringContaining("built on the work on iss-3,")],
  });
  expect((await json(repository, "land", "--all", "--push")).items).toMatchObject([
    { item: "iss-3", outcome: "stacked" },
    { item: "iss-2", outcome: "stacked" },
  ]);
  expect(repository.originGit("log", "-4", "--format=%s", "trunk")).toBe("Do iss-2\nDo iss-3\nDo iss-4\nChange files");
  expect((await json(repository, "list", "--state", "landed")).map(({ item }) => item).sort()).toEqual([
    "iss-2",
    "iss-3",
    "iss-4",
  ]);
});

test("a dependant says when its blocker is redone or dropped, and is built again with no session", async () => {
  const agent = AGENT.replace(/^echo .*/m, 'echo "$ABCD_ATTEMPT" >> "$ABCD_ITEM.txt"').replace(/^abcd resolve.*/m, "");
  const repository = await backlog(machine, [issue(2), after(3, 2)], {
    config: { connectors: localAgent(machine, agent) },
  });
  await drain(repository, "--stack", "--wait");
  const lines = (item) => repository.git("show", `collect/iss-3:${item}.txt`).split("\n").length;

  await repository.abcd(["retry", "iss-2"]);
  await waitFor(repository, "iss-2");
  expect(await json(repository, "show", "iss-3")).toMatchObject({
    state: "passed",
    reason: { code: "blocker-redone" },
  });
  expect(await json(repository, "collect", "iss-3")).toMatchObject({ state: "passed", reason: null });
  await repository.abcd(["retry", "iss-3"]);
  expect((await waitFor(repository, "iss-3")).json).toMatchObject({ state: "passed", reason: null });
  expect([lines("iss-2"), lines("iss-3")]).toEqual([2, 2]);

  await repository.abcd(["drop", "iss-2"]);
  expect((await json(repository, "land", "--all", "--push")).items).toMatchObject([
    { item: "iss-3", reason: { code: "blocker-dropped" } },
  ]);
  expect(await json(repository, "collect", "iss-3")).toMatchObject({
    reason: null,
    notes: [expect.stringContaining("built without")],
  });
  expect(repository.git("diff", "--name-only", "origin/trunk", "collect/iss-3")).toBe("iss-3.txt");
});
