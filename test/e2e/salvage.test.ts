import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  ASSISTED,
  beginArguments,
  cloudClone,
  issuePath,
  issueText,
  localAgent,
  notifyAndWait,
  project,
  reportText,
  send,
  session,
  waitFor,
} from "../support/hand-off.ts";
import { footer, githubToken, sessionLink } from "../support/leaks.ts";
import { fileMachine, PERSON, testMachine, writeFiles } from "../support/scratch.ts";

const machine = fileMachine();
const MENDED = { "total.txt": "6\n" };
const REPORT = ".abcd/work/cloud-reports/iss-1.md";
const WIP = "fake/abcd-wip/iss-1";
const BOT = "Box Agent <agent[bot]@box.example>";

const collect = async (repository, ...flags) => (await repository.abcd(["collect", "iss-1", "--json", ...flags])).json;
const row = async (repository) => (await repository.abcd(["list", "--json"])).json[0];
const subjects = (repository) =>
  repository.git("log", "--reverse", "--format=%s", "origin/trunk..collect/iss-1").split("\n");

function expectFit(repository, passed) {
  expect(passed).toMatchObject({ state: "passed", reason: null });
  const range = "origin/trunk..collect/iss-1";
  expect(repository.git("log", "--merges", range)).toBe("");
  expect(repository.git("log", "--format=", "--name-only", range)).not.toContain("cloud-reports");
}

/** One launch, whose session is played with plain git and pushes to `branch`. */
async function played(repository, play, branch = WIP) {
  const { attempt } = await send(repository);
  const cloud = cloudClone(repository);
  cloud.git("switch", "-c", branch);
  cloud.report = (fields = {}, files = {}) =>
    cloud.commit({ [REPORT]: reportText({ attempt, ...fields }), ...files }, `Report${ASSISTED}`);
  cloud.mergeTrunk = (files, ...flags) => {
    repository.publish(files);
    cloud.git("fetch");
    return machine.run(["git", "merge", "--no-edit", ...flags, "origin/trunk"], { cwd: cloud.root });
  };
  await play(cloud);
  cloud.git("push", "origin", branch);
  return cloud;
}

test("work with no report is counted, salvaged and landed, as every machine then sees", async () => {
  const [told, folder] = ["told.json", "session"].map((name) => join(machine.folder, name));
  // The work is there before the launch has answered, so no test races the deadline.
  const launch = `git -C '${folder}' push -q origin HEAD:refs/heads/${WIP}; echo id=s`;
  const repository = await project(machine, { config: { deadlines: { report: "1s" } }, launch });
  repository.write({ ".abcd/.work.local/settings.json": JSON.stringify({ notify: `cat > '${told}'` }) });
  const cloud = cloudClone(repository);
  cloud.work(MENDED);
  cloud.work({ "b.txt": "b\n" }, "More");
  renameSync(cloud.root, folder);
  await send(repository);
  const ended = (await waitFor(repository)).json;
  expect(JSON.parse(readFileSync(told, "utf8"))).toEqual(ended);
  expect(ended).toMatchObject({
    state: "timed-out",
    leftovers: { commits: 2, branch: WIP },
    reason: { code: "work-unreported" },
  });
  expect(ended.reason.message).toContain(`It left 2 commits on ${WIP}.`);
  expect(ended.reason.fix).toContain("`abcd collect iss-1 --salvage`");
  const elsewhere = testMachine().clone(repository.origin);
  expect((await row(elsewhere)).leftovers.commits).toBe(2);
  expect((await collect(repository)).error.fix).toContain("--salvage");

  const tip = repository.originGit("rev-parse", WIP);
  repository.originGit("branch", "-D", WIP);
  const passed = await collect(repository, "--salvage");
  repository.git("push", "origin", `${tip}:refs/heads/${WIP}`);
  expectFit(repository, passed);
  expect(passed).toMatchObject({ attempt: ended.attempt, report: null, notes: [expect.stringContaining("salvaged")] });
  expect((await repository.abcd(["send", "iss-1", "--json"])).json.error.code).toBe("work-waiting");
  expect((await repository.abcd(["land", "--all", "--squash", "--push", "--json"])).json.state).toBe("pushed");
  expect([(await row(repository)).state, (await row(elsewhere)).state]).toEqual(["landed", "landed"]);
  await repository.abcd(["prune", "--remote", "--yes"]);
  expect(repository.originGit("branch", "--list", "fake/*")).toBe("");
  expect(repository.briefs()).toHaveLength(1);
});

test("a session that stopped keeps its question through a salvage", async () => {
  const repository = await project(machine);
  await send(repository);
  const cloud = await session(repository);
  cloud.work(MENDED);
  await cloud.handBack("stopped", "--needs", "Is six right?");
  const stopped = (await notifyAndWait(repository)).json;
  expect(stopped.reason).toMatchObject({ code: "session-stopped", message: expect.stringContaining("1 commit on") });
  const passed = await collect(repository, "--salvage");
  expectFit(repository, passed);
  expect(passed).toMatchObject({ needs: "Is six right?", startedAt: stopped.startedAt, fit: "current" });
});

test("a session on this computer has its uncommitted work salvaged, and nothing that git ignores", async () => {
  const agent = `echo a > a.txt; git add a.txt; git commit -m "Add a" -m "Assisted-by: Test:script"
echo 6 > total.txt; echo new > "new file.txt"; echo x > ignored.log; echo ${githubToken()} > scratch.env`;
  const repository = await project(machine, { config: { connectors: localAgent(machine, agent), poll: "200ms" } });
  repository.publish({ ".gitignore": `${readFileSync(join(repository.root, ".gitignore"), "utf8")}*.log\n` });
  await send(repository);
  const ended = (await waitFor(repository)).json;
  expect(ended).toMatchObject({
    state: "failed",
    reason: { code: "session-ended" },
    leftovers: { commits: 1, files: 3 },
  });
  const refused = await repository.abcd(["collect", "iss-1", "--salvage", "--json"]);
  expect(refused.json.reason.code).toBe("secret-in-work");
  rmSync(join(/taken from (.*)\. To leave/.exec(refused.stderr)[1], "scratch.env"));
  expectFit(repository, await collect(repository, "--salvage"));
  expect(repository.git("diff", "--name-only", "trunk", "collect/iss-1")).toBe("a.txt\nnew file.txt\ntotal.txt");
  expect(subjects(repository)).toEqual(["Add a", "The total is off by one."]);
});

test("an untidy branch whose change is plain passes by itself", async () => {
  const repository = await project(machine);
  await played(repository, async (it) => {
    it.commit({}, "Start");
    it.work({ "a.txt": "a\n" }, "First");
    await it.mergeTrunk({ "news.txt": "x\n" });
    it.work({ "news.txt": "y\n" }, "Build on the news");
    it.report({}, { "b.txt": "b\n" });
    it.work(MENDED, "After the report");
    it.commit({}, "Empty");
  });
  const passed = (await notifyAndWait(repository)).json;
  expectFit(repository, passed);
  expect(subjects(repository)).toEqual(["First", "Build on the news", "Report", "After the report"]);
  expect(repository.git("diff", "--name-only", "trunk", "collect/iss-1")).toBe("a.txt\nb.txt\nnews.txt\ntotal.txt");
  expect(passed.notes).toEqual([expect.stringContaining("1 commit after its report")]);
});

test.each([
  ["only resolves a conflict is taken", {}, "passed"],
  ["also slips a change in waits for --salvage", { "slipped.txt": "x\n" }, "refused"],
])("a merge that %s", async (_, slipped, state) => {
  const repository = await project(machine);
  await played(repository, async (it) => {
    it.work({ ...MENDED, "README.md": "Ours.\n" });
    await it.mergeTrunk({ "README.md": "Theirs.\n" });
    it.commit({ "README.md": "Both.\n", ...slipped }, "Merge trunk");
    it.report();
  });
  const ended = (await notifyAndWait(repository)).json;
  expect(ended.state).toBe(state);
  if (ended.reason)
    expect(ended.reason).toMatchObject({ code: "merge-in-work", fix: expect.stringContaining("--salvage") });
  expectFit(repository, ended.reason ? await collect(repository, "--salvage") : ended);
  expect(repository.git("diff", "--name-only", "trunk", "collect/iss-1").split("\n")).toEqual([
    "README.md",
    ...Object.keys(slipped),
    "total.txt",
  ]);
  expect(repository.git("show", "collect/iss-1:README.md")).toBe("Both.");
});

test("a session that may push only to its host's branch hands back there, and the watcher finds it", async () => {
  const repository = await project(machine, { config: { poll: "200ms" } });
  await send(repository);
  // The rule stands in for the host's proxy, which the person's own pushes do not meet.
  writeFiles(repository.origin, { "hooks/update": '#!/bin/sh\ncase "$1" in refs/heads/fake/*) exit 1;; esac\n' });
  const decoy = cloudClone(repository);
  decoy.commit({ [REPORT]: reportText({ attempt: "another" }) });
  decoy.git("push", "origin", "HEAD:refs/heads/box/decoy");
  const cloud = cloudClone(repository);
  cloud.git("switch", "-c", "box/fix-total-Ab12");
  expect((await cloud.cloud(beginArguments(repository.briefs()[0]))).exitCode).toBe(0);
  cloud.work(MENDED);
  expect(await cloud.handBack()).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("box/fix-total-Ab12") });
  const passed = (await waitFor(repository)).json;
  expectFit(repository, passed);
  expect(passed).toMatchObject({ branch: "box/fix-total-Ab12", connector: "fake" });
  expect((await repository.abcd(["send", "iss-1", "--json"])).json.error.code).toBe("work-waiting");
});

test("--from takes any branch, and ends the wait for a report", async () => {
  const repository = await project(machine);
  const cloud = await played(repository, (it) => it.work(MENDED), "box/fix");
  expect((await collect(repository, "--from", "box/fox")).error.code).toBe("unknown-branch");
  expect((await collect(repository, "--from", "trunk")).error.code).toBe("no-work");
  expect((await row(repository)).state).toBe("working");
  expectFit(repository, await collect(repository, "--from", "origin/box/fix"));

  cloud.work({ Makefile: "all:\n" }, "More");
  cloud.git("push", "origin", "box/fix");
  expect((await row(repository)).notes.join()).toContain("`abcd collect iss-1 --from box/fix`");
  cloud.report();
  cloud.git("push", "origin", "box/fix");
  expect(await row(repository)).toMatchObject({ state: "handed-back", branch: "box/fix" });
  const [, shown] = /Read the change on (\S+)\. /.exec((await collect(repository)).reason.fix);
  expect(repository.git("rev-parse", shown)).toBe(cloud.git("rev-parse", "HEAD"));
  expect(repository.briefs()).toHaveLength(1);
});

test("after a time-out the row names a branch that has moved, and shows a report that comes there", async () => {
  const repository = await project(machine, { config: { deadlines: { report: "1s" } } });
  const cloud = await played(repository, (it) => it.work(MENDED), `${WIP}-Ab12`);
  await waitFor(repository);
  expect((await row(repository)).notes.join()).toContain(`\`abcd collect iss-1 --from ${WIP}-Ab12\``);
  cloud.report();
  cloud.git("push", "origin", "HEAD");
  expect(await row(repository)).toMatchObject({ state: "handed-back", branch: `${WIP}-Ab12` });
});

test("a merge hides neither a secret nor the loss of another's work", async () => {
  const repository = await project(machine);
  const cloud = await played(repository, async (it) => {
    it.work(MENDED);
    await it.mergeTrunk({ "colleague.txt": "x\n" }, "--strategy=ours");
    await it.mergeTrunk({ "news.txt": "x\n" });
    it.report();
  });
  expect((await notifyAndWait(repository)).json.reason.code).toBe("merge-in-work");

  cloud.git("reset", "--hard", "origin/trunk");
  cloud.work({ ...MENDED, "README.md": githubToken() });
  await cloud.mergeTrunk({ "README.md": "Theirs.\n" });
  cloud.commit({ "README.md": "Both.\n" }, "Merge trunk");
  cloud.report();
  cloud.git("push", "--force", "origin", WIP);
  expect((await collect(repository)).reason.code).toBe("secret-in-work");
});

test("a branch that a sweeper has deleted is collected from the commit that was kept", async () => {
  const repository = await project(machine, { config: { collect: "manual" } });
  await played(repository, (it) => [it.work(MENDED), it.report()]);
  expect((await notifyAndWait(repository)).json.state).toBe("handed-back");
  repository.originGit("branch", "-D", WIP);
  expect((await repository.abcd(["show", "iss-1", "--diff"])).stdout).toContain("+6");
  expectFit(repository, await collect(repository));
  // Release 0.1.0 kept the commit, and no note of it.
  repository.write({ ".git/abcd-taken.json": "{}" });
  expectFit(repository, await collect(repository));
});

function commitAsBot(cloud, files, message) {
  cloud.write(files);
  cloud.git("add", "-A");
  cloud.git("-c", "user.name=Box Agent", "-c", "user.email=agent[bot]@box.example", "commit", "-m", message);
}

const BOTS_MESSAGE = `Mend the total\n\nIt was off by one.\n\n${footer}\n${sessionLink()}\n\nCo-authored-by: Claude Opus 4.5 <noreply@anthropic.com>`;

function expectAdopted(repository, passed) {
  expectFit(repository, passed);
  const person = `${PERSON.name} <${PERSON.email}>`;
  expect(repository.git("log", "--format=%an <%ae>%n%cn <%ce>%n%B", "trunk..collect/iss-1")).toBe(
    `${person}\n${person}\nMend the total\n\nIt was off by one.\n\nAssisted-by: Claude:Opus-4.5\n`,
  );
  const [, originals] = /Adopted: 1 commit .* (refs\/abcd\/\S+)\.$/.exec(passed.notes.join());
  expect(repository.git("log", "-1", "--format=%an <%ae> %T", `${originals}^`)).toBe(
    `${BOT} ${repository.git("rev-parse", "collect/iss-1^{tree}")}`,
  );
}

test("another author is refused with the way out, and --adopt holds through an approval and a land", async () => {
  const repository = await project(machine);
  await played(repository, (it) => [commitAsBot(it, { ...MENDED, Makefile: "all:\n" }, BOTS_MESSAGE), it.report()]);
  const refused = (await notifyAndWait(repository)).json;
  expect(refused.reason).toMatchObject({
    code: "attribution",
    fix: expect.stringContaining("`abcd collect iss-1 --adopt`"),
  });
  expect((await collect(repository, "--adopt")).reason.code).toBe("tooling-changed");
  expectAdopted(repository, await collect(repository, "--allow-tooling-changes"));
  expect((await repository.abcd(["land", "--all", "--push", "--json"])).json.state).toBe("pushed");
});

test('with "adopt" a session commits as its bot, and publishes no footer or link', async () => {
  const repository = await project(machine, { config: { attribution: "adopt" } });
  await send(repository);
  const cloud = cloudClone(repository);
  cloud.git("config", "user.name", "Box Agent");
  cloud.git("config", "user.email", "agent[bot]@box.example");
  expect((await cloud.cloud(beginArguments(repository.briefs()[0]))).exitCode).toBe(0);
  cloud.commit(MENDED, BOTS_MESSAGE);
  expect((await cloud.handBack()).exitCode).toBe(0);
  expect(repository.originGit("log", WIP)).not.toMatch(/Generated|https:/);
  expectAdopted(repository, (await notifyAndWait(repository)).json);

  repository.publish({ "scripts/cloud/abcd.mjs": "// An older bundle\n", [issuePath("iss-2")]: issueText("iss-2") });
  expect((await repository.abcd(["send", "iss-2", "--json"])).json.error.code).toBe("bundle-too-old");
});

const RULES = {
  "secret-in-work": (it) => [it.work({ "key.txt": githubToken() }), it.work({ ...MENDED, "key.txt": "" })],
  "tooling-changed": (it) => it.work({ ...MENDED, Makefile: "all:\n" }),
  "forbidden-path": (it) => it.work({ ...MENDED, ".abcd/work/cloud-reports/iss-9.md": "x" }),
  "path-collision": (it) => it.work({ ...MENDED, "readme.MD": "x" }),
  attribution: (it) => commitAsBot(it, MENDED, `Mend the total${ASSISTED}`),
  "no-work": (it) => [it.work(MENDED), it.work({ "total.txt": "5\n" })],
  "gate-failed": (it) => it.work({ "total.txt": "7\n" }),
};
const asSideBranch = (it, work) => {
  it.git("switch", "-C", "side");
  work(it);
  it.git("switch", "--detach", "origin/trunk");
  it.git("merge", "--no-ff", "-m", "Merge", "side");
};

test.each([
  ["--salvage", (it, work) => work(it)],
  ["--salvage", asSideBranch],
  [
    "--adopt",
    (it, work, item) => [
      work(it),
      it.commit({ [REPORT.replace("iss-1", item)]: reportText({ item }), "more.txt": "" }),
      it.git("rm", "more.txt"),
      it.commit(),
    ],
  ],
  ["--from", (it, work) => work(it)],
])("every rule still refuses, %s (way %#)", async (flag, shape) => {
  // Adoption mends the one, and a merge that changes nothing is no work to salvage.
  const lifted = flag === "--adopt" ? "attribution" : shape === asSideBranch && "no-work";
  const rules = Object.entries(RULES).filter(([code]) => code !== lifted);
  const items = rules.map((_, index) => `iss-${index + 1}`);
  const gates = [{ name: "total", run: "! grep -q 7 total.txt" }];
  const repository = await project(machine, {
    config: { gates },
    files: Object.fromEntries(items.map((id) => [issuePath(id), issueText(id)])),
  });
  const cloud = cloudClone(repository);
  const branchOf = (item) => (flag === "--from" ? `box/${item}` : `fake/abcd-wip/${item}`);
  for (const [index, [, work]] of rules.entries()) {
    cloud.git("switch", "--detach", "origin/trunk");
    shape(cloud, work, items[index]);
    cloud.git("push", "origin", `HEAD:refs/heads/${branchOf(items[index])}`);
  }
  const calls = flag === "--from" ? items.map((item) => [item, flag, branchOf(item)]) : [[...items, flag]];
  for (const call of calls) expect((await repository.abcd(["collect", ...call])).all).not.toContain(githubToken());
  const rows = (await repository.abcd(["list", "--json"])).json.sort((one, other) =>
    one.item.localeCompare(other.item),
  );
  expect(rows.map(({ state, reason }) => [state, reason?.code])).toEqual(
    rules.map(([code]) => [code === "gate-failed" ? "failed" : "refused", code]),
  );
});

test("a session with no sign of life is flagged and told of, and `begin` clears that", async () => {
  const told = join(machine.folder, "silent.json");
  const repository = await project(machine, { config: { deadlines: { start: "1s" }, poll: "200ms" } });
  repository.write({
    ".abcd/.work.local/settings.json": JSON.stringify({ notify: `cat > '${told}.new' && mv '${told}.new' '${told}'` }),
  });
  expect((await send(repository)).startedAt).toBeNull();
  await expect.poll(() => existsSync(told)).toBe(true);
  expect(JSON.parse(readFileSync(told, "utf8"))).toMatchObject({
    state: "working",
    startedAt: null,
    reason: { code: "never-started" },
  });
  await expect
    .poll(async () => (await repository.abcd(["--json"])).json.needsYou)
    .toMatchObject([{ subject: "iss-1" }]);

  const cloud = await session(repository);
  await expect
    .poll(() => row(repository))
    .toMatchObject({ state: "working", reason: null, startedAt: expect.any(String) });
  const { startedAt } = await row(repository);
  cloud.work(MENDED);
  await cloud.handBack();
  expect((await waitFor(repository)).json).toMatchObject({ state: "passed", startedAt });
  expect(repository.originGit("branch", "--list", "fake/*").trim()).toBe(WIP);
  expect(repository.briefs()).toHaveLength(1);
});

test("a push of work is a sign of life, as from an older bundle, and the work that a retry starts with is none", async () => {
  const repository = await project(machine, { config: { deadlines: { start: "1s" }, poll: "200ms" } });
  const cloud = await played(repository, (it) => it.work({ "total.txt": "7\n" }));
  await expect.poll(() => row(repository)).toMatchObject({ reason: null, startedAt: expect.any(String) });
  cloud.report();
  cloud.git("push", "origin", WIP);
  expect((await waitFor(repository)).json.state).toBe("failed");
  await repository.abcd(["retry", "iss-1"]);
  await expect.poll(() => row(repository)).toMatchObject({ startedAt: null, reason: { code: "never-started" } });
  expect((await repository.abcd(["cancel", "iss-1", "--json"])).json.state).toBe("cancelled");
  expect((await row(repository)).leftovers).toBeNull();
});

test("a retry after a conflict is told how to carry the earlier work over, even from another branch", async () => {
  const repository = await project(machine);
  await played(repository, (it) => [it.work({ "README.md": "Ours.\n" }, "Reword"), it.report({}, MENDED)], "box/fix");
  repository.publish({ "README.md": "Theirs.\n" });
  expect((await notifyAndWait(repository)).json.reason.code).toBe("conflict");
  repository.originGit("branch", "-D", "box/fix");
  await repository.abcd(["retry", "iss-1"]);
  const [, range] = /Do not solve the task again.*?`git cherry-pick (\S+)`/.exec(repository.briefs()[1]);
  const cloud = await session(repository);
  expect((await machine.run(["git", "cherry-pick", range], { cwd: cloud.root })).all).toContain("CONFLICT");
  cloud.write({ "README.md": "Both.\n" });
  cloud.git("add", "-A");
  cloud.git("-c", "core.editor=true", "cherry-pick", "--continue");
  await cloud.handBack();
  expectFit(repository, (await notifyAndWait(repository)).json);
  expect(subjects(repository)).toEqual(["Reword", "Report"]);
});
