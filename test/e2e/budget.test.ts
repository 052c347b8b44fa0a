import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { backlog, drain, drainNews, INSTANT_SESSION, launched, results, temporalOf } from "../support/drain.ts";
import { pushByHand } from "../support/hand-off.ts";
import { issue } from "../support/records.ts";
import { fileMachine } from "../support/scratch.ts";

const machine = fileMachine();
const COSTS = { status: "echo state=running; echo usd=1.25" };

test("a budget of 3 launches two sessions of 1.25, through a worker's death and a new run", async () => {
  const caps = join(machine.folder, "caps");
  const launch = `echo "$ABCD_MAX_USD" >>'${caps}'; if [ "$ABCD_ITEM" = iss-2 ]; then echo id=s; else ${INSTANT_SESSION}; fi`;
  const repository = await backlog(machine, [issue(2), issue(3), issue(4), issue(5)], { launch, scripts: COSTS });
  const news = drainNews(repository);
  await drain(repository, "--budget", "$3", "--parallel", "3");
  await expect.poll(async () => (await drain(repository, "status")).json.usage?.usd, { interval: 1000 }).toBe(1.25);
  expect(launched(repository)).toEqual(["iss-2"]);

  const { workflow } = await temporalOf(machine);
  const { value: first } = await workflow.list({ query: "WorkflowType = 'drain'" })[Symbol.asyncIterator]().next();
  const handle = workflow.getHandle(first.workflowId);
  // They change nothing, but make the history long.
  for (let signals = 0; signals < 500; signals += 50)
    await Promise.all(Array.from({ length: 50 }, () => handle.signal("resume")));
  process.kill((await machine.abcd(["server", "status", "--json"])).json.workerPid, "SIGKILL");
  pushByHand(repository, (it) => it.work({ "iss-2.txt": "a" }), { item: "iss-2" });

  const ended = await drain(repository, "status", "--wait");
  expect((await handle.describe()).runId).not.toBe(first.runId);
  expect([launched(repository), readFileSync(caps, "utf8")]).toEqual([["iss-2", "iss-3"], "3\n1.75\n"]);
  expect(ended).toMatchObject({
    exitCode: 0,
    json: {
      state: "finished",
      reason: { code: "budget-spent" },
      usage: { usd: 2.5, inputTokens: null },
      counts: { done: 2, notTaken: 2 },
    },
  });
  const { stdout } = await repository.abcd(["drain", "status"]);
  expect(news()).toMatchObject([
    {
      state: "finished",
      text: expect.stringMatching(/budget of \$3\.00.*\nPassed: iss-2, iss-3\.\nNeeds you: nothing\.\nCost: \$2\.50/),
    },
  ]);
  expect([stdout.startsWith(news()[0].text), stdout.endsWith("`abcd review`")]).toEqual([true, true]);
  expect(stdout).toMatch(/iss-4 +The drain reached its --budget/);

  expect((await repository.abcd(["list"])).stdout).toMatch(/COST[\s\S]*iss-2 .*\$1\.25[\s\S]*Cost: \$2\.50/);
  for (const verb of ["show", "review"])
    expect((await repository.abcd([verb, "iss-2"])).stdout).toMatch(/Cost +\$1\.25/);
  await repository.abcd(["land", "iss-2", "--push"]);
  await repository.abcd(["drop", "iss-3"]);
  expect((await repository.abcd(["stats", "--since", "30d", "--json"])).json.connectors).toMatchObject([
    {
      connector: "fake",
      sent: 2,
      passed: 2,
      landed: 1,
      dropped: 1,
      usdPerLanded: 2.5,
      medianSecondsToReport: expect.any(Number),
    },
  ]);
});

test("a connector that reports no cost pauses the drain, and each resume tries one more session", async () => {
  const repository = await backlog(machine, [issue(2), issue(3), issue(4)], { config: { collect: "manual" } });
  const news = drainNews(repository);
  const paused = await drain(repository, "--budget", "10", "--parallel", "3", "--wait");
  expect(paused.json).toMatchObject({
    state: "paused",
    reason: { code: "cost-unknown" },
    usage: null,
    usageLeavesOut: 1,
  });
  await expect
    .poll(news)
    .toMatchObject([{ state: "paused", text: expect.stringContaining("Cost: not known for 1 session") }]);
  expect((await drain(repository, "resume", "--wait")).json.state).toBe("paused");
  expect(launched(repository)).toEqual(["iss-2", "iss-3"]);
  await drain(repository, "stop");
});

test("a second attempt must fit the budget too", async () => {
  const config = { maxAttempts: 3, gates: [{ name: "never", run: "test ! -e iss-2.txt" }] };
  const repository = await backlog(machine, [issue(2)], { config, scripts: COSTS });
  expect(results(await drain(repository, "--budget", "2", "--wait"))["iss-2"]).toBe("failed");
  expect(launched(repository)).toEqual(["iss-2"]);
  expect((await repository.abcd(["stats", "--json"])).json.connectors).toMatchObject([
    { failures: [{ code: "gate-failed", count: 1 }], usdPerLanded: null },
  ]);
});

test("a host's rate limit is waited out, counts against nobody, and the same issue is taken again", async () => {
  const tries = join(machine.folder, "tries");
  const launch = `echo >>'${tries}'; if [ "$(wc -l <'${tries}')" -le 3 ]; then echo retry_after=1; exit 7; fi; ${INSTANT_SESSION}`;
  const repository = await backlog(machine, [issue(2)], { launch });
  const ended = await drain(repository, "--wait");
  expect([ended.json.state, results(ended)["iss-2"], ended.json.sessions]).toEqual(["finished", "passed", 1]);
  expect(launched(repository)).toHaveLength(4);
});

test("after a spent plan, a session that had done nothing is started again, and one that left work is not", async () => {
  const seen = join(machine.folder, "seen-$ABCD_ITEM");
  const launch = `if [ -e "${seen}" ]; then ${INSTANT_SESSION}; exit; fi; touch "${seen}"; echo id=limited
if [ "$ABCD_ITEM" = iss-3 ]; then git push -q origin "$(echo a | git hash-object -w --stdin | { read -r blob; git ls-tree HEAD; printf '100644 blob %s\\thalf\\n' "$blob"; } | git mktree | xargs git commit-tree -p HEAD -m Half):refs/heads/$ABCD_BRANCH"; fi`;
  const scripts = { status: 'if [ "$1" = limited ]; then echo state=ended retry_after=1; fi' };
  const repository = await backlog(machine, [issue(2), issue(3)], { launch, scripts });
  expect(results(await drain(repository, "--wait"))).toMatchObject({ "iss-2": "passed", "iss-3": "failed" });
  expect(launched(repository)).toEqual(["iss-2", "iss-2", "iss-3"]);
});
