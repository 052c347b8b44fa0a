import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { backlog, drain, INSTANT_SESSION, launched, results } from "../support/drain.ts";
import { testGithub } from "../support/github.ts";
import { beginArguments, cloudClone, pushByHand, send } from "../support/hand-off.ts";
import { drainRule, ISSUES, issue } from "../support/records.ts";
import { fileMachine, testMachine, writeFiles } from "../support/scratch.ts";

const [mine, theirs] = [fileMachine(), fileMachine()];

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

test("a dry run counts only what the drain would send, with titles, and says why it would leave the rest", async () => {
  const at = (path) => ({ found_at: `"${path}"` });
  const token = ["ghp", "Zq7Xw2Lm9Rt4Vb8Nc3Kd6Hs1Fj5Gp0Ya2Ue7"].join("_");
  const repository = await backlog(testMachine(), [
    issue(2, { body: "Round half to even" }),
    issue(3, { body: "Sort the rows" }),
    issue(4, at("total.txt")),
    issue(5, at("total.txt")),
    issue(6, { remedy: "TBD" }),
    issue(7),
    issue(8, { body: `Revoke ${token}` }),
    issue(9, at("README.md")),
    issue(10, at("README.md")),
    issue(11),
    { [`${ISSUES}/open/iss-12 total.md`]: Object.values(issue(12))[0] },
  ]);
  pushByHand(repository, (it) => it.work({ "a.txt": "a" }), { item: "iss-3" });
  const elsewhere = theirs.clone(repository.origin);
  await elsewhere.abcd(["reserve", "iss-4"]);
  await elsewhere.abcd(["reserve", "iss-9", "--for", "20m"]);
  repository.write(issue(7, { body: "Reworded here" }));

  const { json } = await drain(repository, "--dry-run");
  expect(json.dispositions.map(({ id, outcome, rule }) => `${id} ${outcome} ${rule}`)).toEqual([
    ...["iss-2 eligible fields", "iss-11 eligible fields", "iss-10 eligible overlap"],
    ...["iss-3 skipped work-waiting", "iss-4 skipped reserved", "iss-5 skipped overlap", "iss-7 skipped record-edited"],
    ...["iss-8 skipped scan-high", "iss-9 skipped reserved", "iss-1 ineligible remedy", "iss-6 ineligible remedy"],
  ]);
  expect(json).toMatchObject({ refusal: null, strays: [{ path: `${ISSUES}/open/iss-12 total.md` }] });
  const { stdout } = await repository.abcd(["drain", "--dry-run", "--max", "1"]);
  expect(stdout).toMatch(/Would take 1 issue, in this order:\n {2}iss-2 .*Round half to even\n\n/);
  expect(stdout).toMatch(/iss-11 +skipped \(max\)/);
  expect(stdout).toMatch(/iss-3 .*Sort the rows\n.*handed-back work/);
  expect(stdout).toMatch(/iss-12 total\.md.*Rename it to iss-12-total\.md/);
  expect(stdout + JSON.stringify(json)).not.toContain(token);
  expect((await repository.abcd(["drain", "--dry-run", "--connector", "other"])).stdout).toContain("would not start");
  expect(existsSync(repository.machine.home)).toBe(false);
});

test("a dry run's cache changes no answer, whatever has changed since, and whatever has become of the cache", async () => {
  const word = "Xk29vQp7Lm4Zr8Tn";
  const repository = await backlog(testMachine(), [
    issue(2, { body: `See ${word}` }),
    issue(3, { blocked_by: "[iss-1]" }),
  ]);
  const rules = async (env) => {
    const { json } = await repository.abcd(["drain", "--dry-run", "--json"], { env });
    return Object.fromEntries(json.dispositions.map(({ id, rule }) => [id, rule]));
  };
  const first = { "iss-1": "remedy", "iss-2": "fields", "iss-3": "blocked" };
  expect([await rules(), await rules()]).toEqual([first, first]);
  for (const cache of ["backlog", "records"].map((name) => join(repository.root, ".git/abcd-cache", name)))
    writeFileSync(cache, readFileSync(cache, "utf8").replaceAll("minor", "major"));
  expect(await rules()).toEqual(first);
  expect(await rules({ SHOP_TOKEN: word })).toEqual({ ...first, "iss-2": "scan-high" });

  repository.git("rm", `${ISSUES}/open/iss-1-total.md`);
  repository.publish(issue(2, { severity: "major" }));
  expect(await rules()).toEqual({ "iss-2": "severity", "iss-3": "fields" });
  repository.git("update-index", "--assume-unchanged", `${ISSUES}/open/iss-3-total.md`);
  repository.write(issue(3));
  expect((await rules())["iss-3"]).toBe("record-edited");
});

test("an issue that git always fails on does not pause the drain, and one that overlaps its work waits its turn", async () => {
  const same = { found_at: '"total.txt"' };
  const stray = { [`${ISSUES}/open/iss-6 total.md`]: Object.values(issue(6))[0] };
  const repository = await backlog(mine, [issue(2), issue(3, same), issue(4, same), issue(5), stray], {
    launch: `if [ "$ABCD_ITEM" = iss-3 ]; then echo id=s; else ${INSTANT_SESSION}; fi`,
    config: { collect: "manual" },
  });
  writeFiles(repository.origin, { "hooks/update": '#!/bin/sh\ntest "$1" != refs/heads/abcd-reserved/iss-2\n' });
  await drain(repository, "--parallel", "2");
  const status = async () => results(await drain(repository, "status"));
  await expect
    .poll(status, { interval: 1000, timeout: 120_000 })
    .toMatchObject({ "iss-2": "failed", "iss-3": "working", "iss-4": "waiting", "iss-5": "handed-back" });

  pushByHand(repository, (it) => it.work({ "a.txt": "a" }), { item: "iss-3" });
  const { stdout } = await repository.abcd(["drain", "status", "--wait"]);
  expect(launched(repository).sort()).toEqual(["iss-3", "iss-4", "iss-5"]);
  expect(stdout).toMatch(/iss-2 {2}failed: origin did not take a push[\s\S]*hook declined/);
  expect(stdout).toContain("iss-6 total.md");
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
    "abcd land iss-2 --push",
    "Someone else holds iss-5",
    "overlap those of iss-5",
    "handed-back work",
    "The drain has ended without taking 3 eligible issues.",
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
  expect(resumed.json.issues.find(({ id }) => id === "iss-5").why).toContain("--max");
});

test("a cloud machine that begin refuses pauses the drain, and bars no issue", async () => {
  const config = { tools: [{ name: "no-such-tool", gates: ["work"] }] };
  const repository = await backlog(mine, [issue(2), issue(3)], { config, launch: "echo id=s" });
  await drain(repository);
  await expect.poll(() => launched(repository)).toEqual(["iss-2"]);
  const agent = cloudClone(repository);
  await agent.cloud(beginArguments(repository.briefs()[0]));
  await agent.handBack("stopped", "--kind", "stuck");

  expect((await drain(repository, "status", "--wait")).json).toMatchObject({
    state: "paused",
    reason: { blame: "host" },
  });
  expect(launched(repository)).toEqual(["iss-2"]);
  expect(repository.originGit("log", "--branches=abcd-reserved")).not.toContain("Handed-Back");
  await drain(repository, "stop");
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

/** Two machines drain one backlog, three at a time each. Every issue must be launched exactly once, and handed back. */
async function drainTogether(count, launch, meanwhile = async () => {}) {
  const numbers = Array.from({ length: count }, (_, index) => index + 2);
  const ids = numbers.map((number) => `iss-${number}`).sort();
  const here = await backlog(
    mine,
    numbers.map((number) => issue(number)),
    { launch, config: { collect: "manual" } },
  );
  const draining = Promise.all(
    [here, theirs.clone(here.origin)].map((clone) => drain(clone, "--parallel", "3", "--wait")),
  );
  await meanwhile(here);
  const drains = await draining;
  expect(drains.map(({ json }) => json.state)).toEqual(["finished", "finished"]);
  expect(launched(here).sort()).toEqual(ids);
  const handedBack = drains.flatMap(({ json }) => json.issues.filter(({ result }) => result === "handed-back"));
  expect(handedBack.map(({ id }) => id).sort()).toEqual(ids);
  expect(
    here.originGit("for-each-ref", "--format=%(subject)", "refs/heads/abcd-reserved").match(/released/g),
  ).toHaveLength(count);
}

test("two machines drain 20 issues at once: each issue is launched exactly once", async () => {
  await drainTogether(20, INSTANT_SESSION);
});

test("two machines drain at once, and one's worker is killed: each issue is launched exactly once", async () => {
  // The host keeps back its answers until the pipe closes, so the kill loses three answers whose sessions did start.
  const pipe = join(mine.folder, "answers");
  execaSync("mkfifo", [pipe]);
  const held = await open(pipe, "r+");
  onTestFinished(() => held.close());
  const launch = `answer=$(${INSTANT_SESSION.replace("(", " (")}); cat '${pipe}' 2>/dev/null; echo "$answer"`;
  await drainTogether(10, launch, async (here) => {
    const sessions = () => here.originGit("for-each-ref", "refs/heads/fake").match(/abcd-wip/g) ?? [];
    await expect.poll(sessions, { interval: 500, timeout: 180_000 }).toHaveLength(6);
    process.kill((await mine.abcd(["server", "status", "--json"])).json.workerPid, "SIGKILL");
    rmSync(pipe);
    await held.close();
  });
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
