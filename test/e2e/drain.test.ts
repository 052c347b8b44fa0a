import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { testGithub } from "../support/github.ts";
import { project, pushByHand, send } from "../support/hand-off.ts";
import { drainRule, issue } from "../support/records.ts";
import { fileMachine, testMachine } from "../support/scratch.ts";

const [mine, theirs] = [fileMachine(), fileMachine()];

/** A host whose session is over by the time its launch returns. Plain git, since these tests launch dozens. */
const INSTANT_SESSION = `(set -e; work=$(mktemp -d); git clone -q --no-local "$(git remote get-url origin)" "$work"; cd "$work"
echo done > "$ABCD_ITEM.txt"; git add -A; git commit -qm "Do it" -m "Assisted-by: None"; mkdir -p .abcd/work/cloud-reports
printf -- '---\\nitem: %s\\nstate: handed-back\\nchannel: branch\\nfinished_at: %s\\n---\\nDone.\\n' "$ABCD_ITEM" "$(date -u +%FT%TZ)" > ".abcd/work/cloud-reports/$ABCD_ITEM.md"
git add -A; git commit -qm Report; git push -q origin "HEAD:refs/heads/$ABCD_BRANCH"; rm -rf "$work"; echo id=s)`;

function backlog(machine, issues, { rule = drainRule(), config, launch = INSTANT_SESSION } = {}) {
  const gates = [{ name: "work", run: "ls *-*.txt" }];
  return project(machine, {
    launch,
    config: { gates, poll: "300ms", ...config },
    files: Object.assign({}, rule, ...issues),
  });
}

const drain = (repository, ...args) => repository.abcd(["drain", ...args, "--json"]);
const launched = (repository) => repository.briefs().map((brief) => /^# Work item (.*)/.exec(brief)[1]);
const results = ({ json }) => Object.fromEntries(json.issues.map(({ id, result, rule }) => [id, result ?? rule]));

test("with no rule on origin, the dry run and the start refuse alike, and write nothing", async () => {
  const repository = await backlog(testMachine(), [issue(2)], { rule: {} });
  repository.commit(drainRule());
  for (const flags of [["--dry-run"], []]) {
    expect(await drain(repository, ...flags)).toMatchObject({
      exitCode: 2,
      json: { error: { code: "no-drain-rule", fix: expect.stringContaining("--drain-rule") } },
    });
  }
  expect(existsSync(repository.machine.home)).toBe(false);
});

test("a dry run needs no Temporal, orders the eligible first, and is loud about a loosened floor", async () => {
  const rule = drainRule((text) => text.replace("minor]", "minor, major]"));
  const repository = await backlog(
    testMachine(),
    [issue(2, { severity: "major" }), issue(3, { category: "tech-debt" })],
    { rule },
  );
  const [asJson, asText] = [await drain(repository, "--dry-run"), await repository.abcd(["drain", "--dry-run"])];
  expect(asJson.json).toMatchObject({
    loosened: ["severity major"],
    dispositions: [{ id: "iss-3" }, { id: "iss-2" }, { id: "iss-1", outcome: "ineligible", rule: "remedy" }],
  });
  for (const text of [asJson.stderr, asText.stderr, asText.stdout]) expect(text).toMatch(/LOOSENED.*severity major/);
  expect(existsSync(repository.machine.home)).toBe(false);
});

test("a drain takes what it may, passes over what is held, and lets a judge only narrow", async () => {
  const judge = `case "$(cat)" in *'"iss-3"'*) echo user-visible;; *'"iss-4"'*) echo sure;; *) echo take;; esac`;
  const same = { found_at: '"total.txt:3"' };
  const issues = [
    issue(2),
    issue(3),
    issue(4),
    issue(5, same),
    issue(6, same),
    issue(7),
    issue(8, { severity: "major" }),
  ];
  const repository = await backlog(mine, issues, { config: { drain: { judge } } });
  const elsewhere = theirs.clone(repository.origin);
  await elsewhere.abcd(["reserve", "iss-5"]);
  pushByHand(repository, (it) => it.work({ "a.txt": "a" }), { item: "iss-7" });

  const drained = await drain(repository, "--wait");
  expect([drained.exitCode, drained.json.state, launched(repository)]).toEqual([0, "finished", ["iss-2"]]);
  const passedOver = { "iss-5": "passed-over", "iss-6": "passed-over", "iss-7": "passed-over" };
  expect(results(drained)).toEqual({
    "iss-1": "remedy",
    "iss-2": "passed",
    "iss-3": "handed-back",
    "iss-4": "judge-failed",
    ...passedOver,
    "iss-8": "severity",
  });
  expect(drained.json.counts).toMatchObject({ done: 1, needsYou: 2, passedOver: 3, left: 2 });
  const text = (await repository.abcd(["drain", "status"])).stdout;
  for (const words of [
    "git push origin collect/iss-2",
    "Someone else holds iss-5",
    "overlap those of iss-5",
    "handed-back work",
  ])
    expect(text).toContain(words);
  const lastAct = (id) => repository.originGit("log", "-1", "--format=%B", `abcd-reserved/${id}`);
  expect(lastAct("iss-3")).toContain("Abcd-Handed-Back: user-visible");
  expect(lastAct("iss-4")).toMatch(/^abcd reservation released(?![\s\S]*Handed-Back)/);

  const again = await drain(elsewhere, "--wait");
  expect(again.json.issues.find(({ id }) => id === "iss-3").why).toContain("handed back as user-visible");
  expect((await send(repository, "iss-8")).notes).toEqual([
    expect.stringContaining("A drain would have left iss-8 (severity)"),
  ]);
});

test("a missing login pauses the drain and marks no issue; resumed with a key, it reads each issue again and keeps to --max", async () => {
  const launch = `test -n "$KEY" || { rm "$(ls -d "$(git remote get-url origin)"-launches/*-$$-*)"; exit 4; }\n${INSTANT_SESSION}`;
  const repository = await backlog(
    mine,
    [2, 3, 4, 5].map((number) => issue(number)),
    { launch },
  );
  const paused = await drain(repository, "--wait", "--max", "2");
  expect([paused.exitCode, paused.json.state, paused.json.reason.code]).toEqual([4, "paused", "host-login-missing"]);
  expect(repository.originGit("log", "--format=%B", "abcd-reserved/iss-2")).toMatch(
    /^abcd reservation released(?![\s\S]*Handed-Back)/,
  );
  expect((await drain(repository)).json.error.code).toBe("drain-running");

  mine
    .clone(repository.origin)
    .publish({ ...issue(3, { decision_needed: '"Which way?"' }), ...issue(4, { body: "Reworded elsewhere" }) });
  const resumed = await repository.abcd(["drain", "resume", "--wait", "--json"], { env: { KEY: "k" } });
  expect(results(resumed)).toMatchObject({
    "iss-2": "passed",
    "iss-3": "passed-over",
    "iss-4": "passed",
    "iss-5": "fields",
  });
});

test("a resumed drain leaves an issue that the person has reserved meanwhile", async () => {
  const repository = await backlog(mine, [issue(2)], { launch: "exit 4" });
  expect((await drain(repository, "--wait")).json.state).toBe("paused");
  expect((await repository.abcd(["reserve", "iss-2"])).exitCode).toBe(0);
  const resumed = await repository.abcd(["drain", "resume", "--wait", "--json"]);
  expect([results(resumed)["iss-2"], launched(repository)]).toEqual(["passed-over", ["iss-2"]]);
});

test("it returns at once, says when everything is launched, and pause and stop leave its hand-offs running", async () => {
  const repository = await backlog(mine, [issue(2), issue(3)], { launch: "echo id=s" });
  expect((await drain(repository, "--parallel", "2")).json.state).toBe("running");
  await expect.poll(async () => (await drain(repository, "status")).json.allLaunched, { interval: 1000 }).toBe(true);
  expect((await drain(repository, "pause")).json.state).toBe("paused");
  const stopped = await drain(repository, "stop");
  expect([stopped.json.state, results(stopped)]).toEqual([
    "stopped",
    { "iss-1": "remedy", "iss-2": "working", "iss-3": "working" },
  ]);
});

test("two machines drain 20 issues at once, and one's worker is killed: no issue is launched twice, or left out", async () => {
  const ids = Array.from({ length: 20 }, (_, index) => index + 2);
  const here = await backlog(
    mine,
    ids.map((number) => issue(number)),
    { config: { collect: "manual", deadlines: { report: "30s" } } },
  );
  const draining = Promise.all(
    [here, theirs.clone(here.origin)].map((clone) => drain(clone, "--parallel", "3", "--wait")),
  );
  await expect.poll(() => here.briefs().length).toBeGreaterThan(4);
  process.kill((await mine.abcd(["server", "status", "--json"])).json.workerPid, "SIGKILL");
  const drains = await draining;
  expect(drains.map(({ json }) => json.state)).toEqual(["finished", "finished"]);
  // A kill between a launch's marker and the host's start leaves an issue unconfirmed, until its deadline.
  const cutOff = Object.entries(results(drains[0])).flatMap(([id, result]) =>
    result === "timed-out" && !launched(here).includes(id) ? [id] : [],
  );
  expect(cutOff.length).toBeLessThanOrEqual(3);
  expect([...launched(here), ...cutOff].sort()).toEqual(ids.map((number) => `iss-${number}`).sort());
  expect(
    here.originGit("for-each-ref", "--format=%(subject)", "refs/heads/abcd-reserved").match(/released/g),
  ).toHaveLength(20);
});

test("GitHub issues drain by their labels and a maintainer's remedy, never an outsider's", async () => {
  const github = await testGithub();
  const rule = drainRule((text) => text.replace("drain_remedy", "github_drain_label: overnight\ndrain_remedy"));
  const repository = await backlog(mine, [], { rule });
  github.adopt(repository);
  const remedy = "## Remedy\n\nStart at zero.";
  const labels = ["overnight", "bug", "severity:minor"];
  const numbers = [
    await github.stranger.issue("Wrong total", "It is."),
    await github.stranger.issue("Mine", remedy),
    await github.owner.issue("No label", remedy, labels.slice(1)),
  ];
  for (const number of numbers.slice(0, 2)) await github.owner.api("POST", `issues/${number}/labels`, { labels });
  await github.collaborator.comment(numbers[0], remedy);
  expect(results(await drain(repository, "--wait"))).toEqual({
    [`gh-${numbers[0]}`]: "passed",
    [`gh-${numbers[1]}`]: "remedy",
    "iss-1": "remedy",
  });
});
