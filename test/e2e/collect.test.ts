import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  ASSISTED,
  GATE,
  issuePath,
  issueText,
  notifyAndWait,
  project,
  pushByHand,
  send,
  session,
} from "../support/hand-off.ts";
import { githubToken } from "../support/leaks.ts";
import { fileMachine, testMachine } from "../support/scratch.ts";

const machine = fileMachine();
const MENDED = { "total.txt": "6\n" };
const collect = (repository, ...flags) => repository.abcd(["collect", "iss-1", "--json", ...flags]);
const landingBranches = (repository) => repository.git("branch", "--list", "collect/*");

async function handedBack(work, options) {
  const repository = await project(machine, options);
  return Object.assign(repository, { cloud: pushByHand(repository, work) });
}

test.each([
  ["a branch with no work", "no-work", () => {}],
  [
    "work on another item's report",
    "forbidden-path",
    (it) => it.work({ ...MENDED, ".abcd/work/cloud-reports/iss-2.md": "x" }),
  ],
  [
    "a receipt from the cloud",
    "forbidden-path",
    (it) => {
      it.write({ ".abcd/.work.local/preflight-receipts/forged": "commit" });
      it.git("add", "-f", ".abcd/.work.local/preflight-receipts/forged");
      it.work(MENDED);
    },
  ],
  [
    "a merge",
    "merge-in-work",
    (it) => {
      it.git("switch", "-c", "side");
      it.work(MENDED);
      it.git("switch", "-");
      it.git("merge", "--no-ff", "-m", `Merge${ASSISTED}`, "side");
    },
  ],
  [
    "a secret that a later commit removes",
    "secret-in-work",
    (it) => {
      it.work({ "total.txt": githubToken() });
      it.work(MENDED);
    },
  ],
  ["a commit with no Assisted-by line", "attribution", (it) => it.commit(MENDED, "Mend it")],
  [
    "a gate edited to true",
    "tooling-changed",
    (it) => it.work({ ".abcd/cloud.json": '{ "version": 1, "gates": [{ "name": "total", "run": "true" }] }' }),
  ],
  [
    "a Kelvin sign that folds onto tooling",
    "tooling-changed",
    (it) => it.work({ ...MENDED, "Ma\u212aefile": "test:\n" }),
  ],
])("%s is refused before anything is made", async (_, code, work) => {
  const repository = await handedBack(work);
  const { exitCode, json, all } = await collect(repository);
  expect([exitCode, json.state, json.reason.code]).toEqual([1, "refused", code]);
  expect(all).not.toContain(githubToken());
  expect(landingBranches(repository)).toBe("");
});

test("a tooling change shows its diffstat and the approving command, and origin's gates still judge it", async () => {
  const repository = await handedBack((it) =>
    it.work({ "Scripts/x": "x\n", ".abcd/cloud.json": '{ "version": 1, "gates": [] }' }),
  );
  const { reason } = (await collect(repository)).json;
  expect(reason.message).toMatch(/Scripts\/x \(new\) +\| 1 \+/);
  expect(reason.fix).toContain("abcd collect iss-1 --allow-tooling-changes");

  // The session pushes more before the person approves: a submodule, at a commit that is nowhere.
  pushByHand(repository, (it) => {
    it.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},library`);
    it.git("commit", "-m", `Add a library${ASSISTED}`);
    mkdirSync(join(it.root, "library"));
  });
  expect((await collect(repository, "--allow-tooling-changes")).json.reason.message).toMatch(/library.*\| 1 \+/);
  expect((await collect(repository, "--allow-tooling-changes")).json).toMatchObject({
    state: "failed",
    landing: { receipt: null },
  });
});

test("a submodule that cannot be fetched is named, and the landing branch stays", async () => {
  const repository = await handedBack((it) => {
    it.write({ ".gitmodules": '[submodule "library"]\npath = library\nurl = ../nowhere.git\n' });
    mkdirSync(join(it.root, "library"));
    it.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},library`);
    it.work(MENDED);
  });
  const { json } = await collect(repository, "--allow-tooling-changes");
  expect(json).toMatchObject({ reason: { code: "submodule-unavailable" }, landing: { receipt: null } });
  expect(landingBranches(repository)).toContain("collect/iss-1");
});

test("a path that folds onto another is refused whatever the flags", async () => {
  const repository = await handedBack((it) => it.work({ ...MENDED, "readme.MD": "x" }));
  expect((await collect(repository, "--allow-tooling-changes")).json.reason.code).toBe("path-collision");
  expect(landingBranches(repository)).toBe("");
});

test("a non-ASCII name and a case-only rename land, with their author kept and none of the person's hooks run", async () => {
  const repository = await handedBack((it) => {
    it.git("config", "user.name", "Another Author");
    it.git("mv", "README.md", "Readme.md");
    it.work({ ...MENDED, "docs/größe 合計.md": "x\n" });
  });
  repository.publish({ "news.txt": "So that the work must be picked again.\n" });
  const ran = join(machine.folder, "hook-ran");
  const hook = `#!/bin/sh\ntouch '${ran}'\n`;
  repository.write(
    Object.fromEntries(
      ["reference-transaction", "post-checkout", "post-commit"].map((name) => [`.git/hooks/${name}`, hook]),
    ),
  );
  repository.git("config", "commit.gpgSign", "true");
  const { exitCode, stderr } = await collect(repository);
  expect(exitCode).toBe(0);
  expect(stderr).toContain("docs/größe 合計.md");
  expect(repository.git("log", "-1", "--format=%an, %cn", "collect/iss-1")).toBe("Another Author, Test Person");
  expect(existsSync(ran)).toBe(false);
});

test('"attribution": "any" takes a bot\'s commit, and says so', async () => {
  const byBot = (it) => {
    it.git("config", "user.name", "helper[bot]");
    it.commit(MENDED, "Mend it");
  };
  const { exitCode, stderr } = await collect(await handedBack(byBot, { config: { attribution: "any" } }));
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining("rules are lifted")]);
});

test("a conflict is shown and its clone kept; a retry goes on from today's default branch with no force push", async () => {
  const repository = await handedBack((it) => it.work(MENDED));
  repository.originGit("config", "receive.denyNonFastForwards", "true");
  repository.publish({ "total.txt": "4\n" });
  const { state, reason } = (await collect(repository)).json;
  expect([state, reason.code]).toEqual(["failed", "conflict"]);
  const kept = /kept: (.*)/.exec(reason.message)[1];
  expect(readFileSync(join(kept, "total.txt"), "utf8")).toContain("<<<<<<<");

  expect((await repository.abcd(["retry", "iss-1"])).exitCode).toBe(0);
  expect(repository.briefs()[0]).toContain("conflict in total.txt");
  const cloud = await session(repository);
  cloud.work(MENDED, "Mend it again");
  await cloud.handBack();
  expect((await notifyAndWait(repository)).json.state).toBe("passed");
  expect(repository.git("log", "--format=%s", "trunk..collect/iss-1")).toBe("Mend it again");
});

test("a failing gate gives failed with its log's tail; the agent mends it from the retry brief", async () => {
  const gates = [
    { name: "not seven", run: 'echo "$PWD/total.txt holds $(cat total.txt)"; ! grep -q 7 total.txt' },
    GATE,
  ];
  const repository = await handedBack((it) => it.work({ "total.txt": "7\n" }, "First try"), { config: { gates } });
  const { exitCode, json } = await collect(repository);
  expect([exitCode, json.state, json.reason.code, json.landing.receipt]).toEqual([1, "failed", "gate-failed", null]);
  expect(json.reason.message).toMatch(/"not seven" failed with exit code 1[\s\S]*total.txt holds 7/);
  expect(existsSync(join(json.landing.worktree, "total.txt"))).toBe(true);
  expect((await repository.abcd(["show", "iss-1", "--log"])).stdout).toMatch(/1-not-seven\.log\n {2}.*holds 7/);

  await repository.abcd(["retry", "iss-1", "--note", "One less."]);
  const [brief] = repository.briefs();
  for (const text of ["exit code 1", "grep -q 7", "./total.txt holds 7", "One less."]) expect(brief).toContain(text);
  expect(brief).not.toContain(machine.folder);
  const cloud = await session(repository);
  cloud.work(MENDED, "Second try");
  await cloud.handBack();
  expect((await notifyAndWait(repository)).json.state).toBe("passed");
  expect(repository.git("log", "--format=%s", "trunk..collect/iss-1")).toBe("Second try\nFirst try");
});

test("maxAttempts sends a failed gate back by itself, that many times and no more", async () => {
  const repository = await project(machine, {
    config: { maxAttempts: 2, gates: [{ name: "small", run: "! grep -q 7 total.txt" }] },
  });
  await send(repository);
  for (const attempt of [1, 2]) {
    await expect.poll(() => repository.briefs().length).toBe(attempt);
    const cloud = await session(repository);
    cloud.work({ "total.txt": `7${attempt}\n` });
    await cloud.handBack();
    await repository.abcd(["notify", "iss-1"]);
  }
  expect((await notifyAndWait(repository)).json.state).toBe("failed");
  expect(repository.briefs()).toEqual([expect.any(String), expect.stringContaining('"small" failed')]);
});

test("a retry that the host refuses leaves the handed-back work collectable", async () => {
  const repository = await handedBack((it) => it.work(MENDED), { launch: "exit 7" });
  expect((await repository.abcd(["retry", "iss-1", "--json"])).json.reason.code).toBe("host-refused");
  expect((await collect(repository)).json.state).toBe("passed");
});

test("manual collect waits for the person, who is told when the gate fails on the base too", async () => {
  const repository = await project(machine, { config: { collect: "manual" } });
  await send(repository);
  const cloud = await session(repository);
  cloud.work({ "total.txt": "7\n" });
  await cloud.handBack();
  expect((await notifyAndWait(repository)).json).toMatchObject({ state: "handed-back", landing: null });
  expect((await collect(repository)).json).toMatchObject({
    state: "failed",
    session: { link: "https://host.example/s" },
    reason: { code: "gate-fails-on-base" },
  });
});

test("a landing branch keeps the person's own commits, and only grows once it is pushed", async () => {
  const repository = await handedBack((it) => it.work(MENDED));
  await collect(repository);
  repository.git("switch", "collect/iss-1");
  repository.commit({ "mine.txt": "x" }, "Mine");
  repository.git("switch", "trunk");
  repository.publish({ "news.txt": "x" });
  expect((await collect(repository)).json.state).toBe("passed");
  expect(repository.git("log", "--format=%s", "trunk..collect/iss-1")).toBe("Mine\nMend the total");
  const mine = repository.git("rev-parse", "collect/iss-1");
  repository.git("push", "origin", "collect/iss-1");
  pushByHand(repository, (it) => it.work({ "more.txt": "x" }, "More"));
  expect((await collect(repository)).json.state).toBe("passed");
  expect(repository.git("log", "--format=%s", `${mine}..collect/iss-1`)).toBe("More");
});

test("list shows what another machine sent, sees a squash merge land, and names a source that it cannot read", async () => {
  const files = Object.fromEntries(["iss-2", "iss-3"].map((id) => [issuePath(id), issueText(id)]));
  const repository = await handedBack((it) => [it.work(MENDED), it.work({ "b.txt": "b\n" })], { files });
  pushByHand(repository, () => {}, { item: "iss-2", state: "stopped", did: "\x1b[2JStuck." });
  repository.git("push", "origin", "trunk:fake/abcd-wip/iss-3");
  const elsewhere = testMachine().clone(repository.origin);
  const states = async (clone) =>
    Object.fromEntries((await clone.abcd(["list", "--json"])).json.map(({ item, state }) => [item, state]));
  expect(await states(elsewhere)).toEqual({ "iss-1": "handed-back", "iss-2": "stopped", "iss-3": "unknown" });
  expect((await elsewhere.abcd(["show", "iss-2"])).stdout).toContain("\ufffd[2JStuck.");
  const shown = async (clone, ...args) => (await clone.abcd(["show", ...args, "--json"])).json;
  const { diff } = await shown(elsewhere, "iss-1", "--diff");
  expect(diff.match(/^[-+]\w|^diff.*/gm)).toEqual([
    ...["diff --git a/b.txt b/b.txt", "+b"],
    ...["diff --git a/total.txt b/total.txt", "-5", "+6"],
  ]);
  expect((await shown(elsewhere, "iss-2", "--diff")).error.code).toBe("no-diff");
  expect((await shown(elsewhere, "iss-1", "--log")).error.code).toBe("no-log");
  expect(existsSync(elsewhere.machine.home)).toBe(false);

  await collect(repository);
  renameSync(repository.origin, `${repository.origin}-away`);
  const blind = await repository.abcd(["list", "--json"]);
  expect(blind.stderr).toContain("left out origin");
  expect(blind.json).toMatchObject([
    { item: "iss-1", state: "passed", notes: [expect.stringContaining("out of date")] },
  ]);
  renameSync(`${repository.origin}-away`, repository.origin);

  repository.git("merge", "--squash", "collect/iss-1");
  repository.publish();
  expect((await states(repository))["iss-1"]).toBe("landed");
  expect((await states(elsewhere))["iss-1"]).toBe("landed");
  const handedBackTip = repository.originGit("rev-parse", "fake/abcd-wip/iss-1");
  repository.originGit("branch", "-D", "fake/abcd-wip/iss-1");
  expect(repository.git("rev-parse", "--glob=refs/abcd/handed-back/iss-1")).toBe(handedBackTip);
  expect((await shown(repository, "iss-1", "--diff")).diff).toBe(diff);
});
