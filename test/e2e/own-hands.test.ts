import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { issuePath, notifyAndWait, send, session } from "../support/hand-off.ts";
import { entry, morning, outcomes } from "../support/land.ts";
import { fileMachine, Repository, testMachine } from "../support/scratch.ts";

const machine = fileMachine();
const logOf = (repository, branch) => repository.git("log", "--format=%s", `origin/trunk..${branch}`).split("\n");

async function edit(repository, item) {
  const started = await repository.abcd(["edit", item, "--json"]);
  expect(started.exitCode, started.all).toBe(0);
  return Object.assign(new Repository(machine, started.json.path), started.json);
}

test("a conflict is resolved in an edit, with no session, whether it arose before collect or after", async () => {
  const repository = await morning(machine, { count: 3 });
  const work = (word) => [
    { [`${word}.txt`]: "\n" },
    { "line.txt": `${word}\n`, ...entry(word) },
    { [`${word}-more.txt`]: "\n" },
  ];
  await repository.pass({ "iss-1": work("one"), "iss-2": work("two") });
  repository.handBack("iss-3", work("three"));
  await repository.json("land", "iss-1", "--push");
  expect(await repository.json("collect", "iss-3")).toMatchObject({
    state: "failed",
    fit: "conflicts",
    reason: { code: "conflict", fix: expect.stringContaining("abcd edit iss-3") },
  });

  for (const [item, word] of [
    ["iss-2", "two"],
    ["iss-3", "three"],
  ]) {
    const worktree = await edit(repository, item);
    expect(worktree.conflicts).toEqual(["line.txt"]);
    expect(readFileSync(join(worktree.path, "line.txt"), "utf8")).toMatch(new RegExp(`^<{7}.*one.*${word}`, "s"));
    expect(readFileSync(join(worktree.path, "CHANGELOG.md"), "utf8")).toContain(`- ${word}\n- An old fix`);
    const done = () =>
      (item === "iss-2" ? repository : worktree).abcd([...worktree.next.split(" ").slice(1), "--json"]);
    expect((await done()).json.error).toMatchObject({
      code: "edit-unfinished",
      message: expect.stringContaining("conflicts in line.txt"),
    });
    worktree.git("commit", "--all", "--no-edit");
    expect((await done()).json.error.message).toContain("conflict markers in line.txt");
    worktree.commit({ "line.txt": `one and ${word}\n`, "broken-edit": "" }, "Keep both");
    expect((await done()).json.error.code).toBe("gate-failed");
    rmSync(join(worktree.path, "broken-edit"));
    const commit = worktree.commit({}, "Mend it");
    expect((await done()).json).toMatchObject({
      state: "passed",
      fit: "current",
      reason: null,
      landing: { branch: `collect/${item}`, commit },
    });
    expect(existsSync(worktree.path)).toBe(item === "iss-3");

    expect(await repository.json("collect", item)).toMatchObject({ state: "passed", landing: { commit } });
    expect(await repository.json("land", item, "--push")).toMatchObject({ state: "pushed", gateRuns: 0, commit });
    expect(repository.onTrunk(`${word}-more.txt`)).toBe("");
  }
  for (const clone of [repository, machine.clone(repository.origin)])
    expect(Object.values(await repository.states(clone))).toEqual(["landed", "landed", "landed"]);
  expect(repository.briefs()).toEqual([]);
  await repository.json("prune");
  expect(repository.git("worktree", "list").split("\n")).toHaveLength(1);
});

test("an open edit keeps its item from landing, follows the default branch until it is touched, and never holds half the work", async () => {
  const repository = await morning(machine);
  await repository.pass({ "iss-1": { "line.txt": "one\n" }, "iss-2": [{ "two.txt": "\n" }, { "line.txt": "two\n" }] });
  expect((await edit(repository, "iss-2")).conflicts).toEqual([]);
  expect((await repository.json()).needsYou).toMatchObject([
    { subject: "iss-2", next: expect.stringContaining("--done") },
  ]);
  expect((await repository.json("land", "--all", "--push")).items[1].reason.code).toBe("being-edited");

  const worktree = await edit(repository, "iss-2");
  expect(worktree.conflicts).toEqual(["line.txt"]);
  await machine.run(["git", "cherry-pick", "--abort"], { cwd: worktree.path });
  expect((await repository.json("edit", "iss-2", "--done")).error.code).toBe("edit-aborted");
  expect((await worktree.abcd(["edit", "iss-2", "--json"])).json.conflicts).toEqual(["line.txt"]);

  worktree.write({ "line.txt": "half way\n" });
  repository.moveTrunk({ "other.txt": "\n" });
  expect((await repository.abcd(["edit", "iss-2"])).stderr).toContain("git rebase origin/trunk");
  expect(readFileSync(join(worktree.path, "line.txt"), "utf8")).toBe("half way\n");

  const commit = repository.commitOn("iss-2", { "line.txt": "one\n" });
  expect(await repository.json("preflight", "iss-2")).toMatchObject({ commit });
  expect(await repository.json("land", "--all", "--push")).toMatchObject({ state: "pushed" });
});

test("the person's merge of the default branch lands after another collect, and a commit of theirs that fails is not ready", async () => {
  const repository = await morning(machine);
  await repository.pass({ "iss-1": { "one.txt": "\n" }, "iss-2": { "two.txt": "\n" } });
  repository.moveTrunk({ "other.txt": "\n" });
  repository.git("fetch");
  repository.git("switch", "collect/iss-1");
  repository.git("merge", "origin/trunk", "--no-edit");
  repository.git("switch", "trunk");
  repository.moveTrunk({ "more.txt": "\n" });
  expect((await repository.json("collect", "iss-1")).state).toBe("passed");

  repository.commitOn("iss-2", { "broken-mine": "" });
  expect((await repository.json("preflight", "iss-2")).error.code).toBe("gate-failed");
  expect((await repository.json()).needsYou).toMatchObject([{ subject: "iss-2" }]);
  expect(outcomes(await repository.json("land", "--all", "--push"))).toEqual({
    "iss-1": "stacked",
    "iss-2": "breaks-gates",
  });
});

test("a branch that the person mended has passed, and their commits stay through collect and retry", async () => {
  const repository = await morning(machine);
  repository.handBack("iss-1", { "calls/new": "missing\n" });
  expect((await repository.json("collect", "iss-1")).state).toBe("failed");
  const mended = repository.commitOn("iss-1", { "lib.txt": "add\nsum\nmissing\n", "package.json": "{}\n" });
  expect((await repository.json("show", "iss-1")).state).toBe("failed");
  expect((await repository.abcd(["preflight", "iss-1"])).stdout).toContain("abcd land iss-1 --push");
  expect(await repository.json("show", "iss-1")).toMatchObject({
    state: "passed",
    reason: null,
    landing: { commit: mended },
  });
  expect((await repository.json("show", "iss-1", "--diff")).diff).toContain("+missing\n");

  repository.moveTrunk({ "other.txt": "\n" });
  expect(await repository.json("collect", "iss-1")).toMatchObject({ state: "passed", fit: "current" });
  expect(logOf(repository, "collect/iss-1")).toEqual(["A fix of my own", "Do part 1 of iss-1"]);

  repository.git("pull");
  expect((await repository.json("retry", "iss-1")).state).toBe("working");
  const agent = await session(repository);
  expect(readFileSync(join(agent.root, "lib.txt"), "utf8")).toContain("missing");
  agent.work({ "more.txt": "\n" }, "Add more");
  repository.commitOn("iss-1", { "meanwhile.txt": "\n" }, "Meanwhile");
  expect(await agent.handBack()).toMatchObject({ exitCode: 0 });
  expect((await notifyAndWait(repository)).json).toMatchObject({ state: "passed", reason: null });
  expect(logOf(repository, "collect/iss-1")).toEqual([
    "Add more",
    "Meanwhile",
    "A fix of my own",
    "Do part 1 of iss-1",
  ]);
  expect(await repository.json("land", "--all", "--push")).toMatchObject({ state: "pushed" });
});

test("a retry sees what keeps the work from landing: the break on today's default branch, or the person's conflicting commit", async () => {
  const repository = await morning(machine);
  await repository.pass({ "iss-1": { "calls/new": "sum\n" }, "iss-2": { "two.txt": "\n" } });
  repository.commitOn("iss-2", { "line.txt": "mine\n" });
  repository.moveTrunk({ "lib.txt": "add\ntotal\n", "line.txt": "theirs\n" });
  expect(outcomes(await repository.json("land", "--all"))).toEqual({ "iss-1": "breaks-gates", "iss-2": "conflict" });
  repository.git("pull");
  expect((await repository.json("retry", "iss-1", "iss-2")).map(({ state }) => state)).toEqual(["working", "working"]);
  const briefOf = (item) => repository.briefs().find((brief) => brief.includes(`# Work item ${item}`));

  const first = await session(repository, briefOf("iss-1"));
  expect([briefOf("iss-1"), readFileSync(join(first.root, "lib.txt"), "utf8")]).toEqual([
    expect.stringContaining("no function sum"),
    "add\ntotal\n",
  ]);
  first.work({ "calls/new": "total\n" }, "Call total");
  const second = await session(repository, briefOf("iss-2"));
  const [, carried] = /with the sender's own changes: run `git cherry-pick \w+\.\.(\w+)`/.exec(briefOf("iss-2"));
  expect(second.git("show", `${carried}:line.txt`)).toBe("mine");
  second.work({ "line.txt": "both\n" }, "Keep both");

  for (const [item, agent] of [
    ["iss-1", first],
    ["iss-2", second],
  ]) {
    expect(await agent.handBack()).toMatchObject({ exitCode: 0 });
    expect((await notifyAndWait(repository, item)).json).toMatchObject({ state: "passed", reason: null });
  }
  expect([logOf(repository, "collect/iss-1"), logOf(repository, "collect/iss-2")]).toEqual([
    ["Call total", "Do part 1 of iss-1"],
    ["Keep both"],
  ]);
  expect(repository.git("log", "--format=%s", "--glob=refs/abcd/replaced")).toContain("A fix of my own");
});

test("dropped work says so on every machine, frees its item, and can be taken up again", async () => {
  const repository = await morning(machine, { count: 3 });
  await repository.pass({ "iss-1": entry("One"), "iss-2": entry("Two"), "iss-3": entry("Three") });
  const commit = repository.git("rev-parse", "collect/iss-1");
  expect((await repository.abcd(["ready"])).stdout).toContain("Left out: 3 items sent already");
  expect((await repository.abcd(["drop", "iss-1", "--why", "x".repeat(501)])).exitCode).toBe(2);
  const dropped = await repository.abcd([
    "drop",
    "iss-1",
    "iss-2",
    "iss-9",
    "--why",
    "The other fix\n\ncovers it",
    "--json",
  ]);
  expect([dropped.exitCode, dropped.json.map(({ state }) => state)]).toEqual([1, ["dropped", "dropped", "refused"]]);

  const colleague = testMachine().clone(repository.origin);
  expect((await colleague.abcd(["show", "iss-1", "--json"])).json).toMatchObject({
    state: "dropped",
    notes: ["Why it was dropped: The other fix covers it"],
  });
  expect((await repository.json("ready")).map(({ sent }) => sent)).toEqual([null, null, "passed"]);
  expect((await repository.json("land", "iss-1")).items[0].reason.code).toBe("work-dropped");

  repository.write({
    [issuePath("iss-3", "wontfix")]: readFileSync(join(repository.root, issuePath("iss-3")), "utf8"),
  });
  repository.git("rm", issuePath("iss-3"));
  repository.publish();
  expect(await repository.json()).toMatchObject({ readyToLand: [], needsYou: [] });
  expect(await repository.abcd(["land", "--all", "--json"])).toMatchObject({
    exitCode: 0,
    json: { state: "nothing", items: [] },
  });

  expect((await repository.json("prune")).removed.map(({ what }) => what)).toContain("clones and logs of iss-1");
  expect(repository.git("rev-list", "--all")).toContain(commit);
  expect((await send(repository)).state).toBe("working");
  expect(repository.briefs()[0]).toContain("The other fix covers it");
  expect((await repository.json("drop", "iss-1")).error.code).toBe("still-running");
  expect((await repository.json("collect", "iss-2")).state).toBe("passed");
  expect(await repository.states(colleague)).toMatchObject({ "iss-1": "working", "iss-2": "handed-back" });
  await repository.json("cancel", "iss-1");
  expect((await repository.json("show", "iss-1")).state).toBe("cancelled");
});

test("--everywhere covers every repository of the home from any folder, and names one that is gone or unreachable", async () => {
  const own = testMachine();
  expect(await own.abcd(["--everywhere"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("no repository"),
  });
  const repositories = [await morning(own), await morning(own), await morning(own), await morning(own)];
  for (const repository of repositories) await repository.pass({ "iss-1": entry("One") });
  const [first, second, gone, cutOff] = repositories;
  rmSync(gone.root, { recursive: true });
  rmSync(cutOff.origin, { recursive: true });

  const listed = await own.abcd(["list", "--everywhere", "--json"]);
  expect(listed.json.map(({ checkout, fit }) => [checkout, fit]).sort()).toEqual(
    [
      [first.root, "current"],
      [second.root, "current"],
      [cutOff.root, null],
    ].sort(),
  );
  for (const { root } of [gone, cutOff]) expect(listed.stderr).toContain(root);
  const { json } = await own.abcd(["--everywhere", "--json"]);
  expect(json.readyToLand).toEqual(
    expect.arrayContaining(
      [first, second].map(({ root }) => expect.objectContaining({ subject: "iss-1", checkout: root })),
    ),
  );
  expect(json.unread.map(({ checkout }) => checkout).sort()).toEqual([gone.root, cutOff.root].sort());
  expect((await own.abcd(["--everywhere"])).stdout).toContain(`cd '${first.root}'\n  Ready to land: 1`);
});
