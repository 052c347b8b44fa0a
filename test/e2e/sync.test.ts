import { existsSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testGithub } from "../support/github.ts";
import { notifyAndWait, project, send, session } from "../support/hand-off.ts";
import { ADVISORY, githubToken, writeStore } from "../support/leaks.ts";
import { cliPath, Repository, testMachine, writeFiles } from "../support/scratch.ts";

const CHECKLIST = ".abcd/.work.local/checklist.json";
/** With no server there is no worker, so only the test syncs. */
const NO_WORKER = { env: { ABCD_TEMPORAL_BIN: "/none" } };

async function turnOn(repository, remote, options = NO_WORKER) {
  const result = await repository.abcd(["sync", "init", remote], options);
  expect(result, result.all).toMatchObject({ exitCode: 0 });
  return repository;
}

/** A repository that is synced, with a way to read all that its remote has ever been sent. */
async function synced(repository = testMachine().repository(), options = NO_WORKER) {
  const { machine } = repository;
  const remote = join(machine.folder, "notes.git");
  machine.git(machine.folder, "init", "--bare", remote);
  await turnOn(repository, "../notes.git", options);
  const clone = () => join(machine.home, "sync", readdirSync(join(machine.home, "sync"))[0], "clone");
  const everything = (folder = remote) => machine.git(folder, "cat-file", "--batch-all-objects", "--batch");
  return { machine, repository, remote, clone, everything };
}

const sync = async (repository, ...flags) => (await repository.abcd(["sync", ...flags, "--json"])).json;
const add = (repository, title, ...flags) => repository.abcd(["checklist", "add", title, ...flags]);

function worktree(repository, name) {
  const root = join(repository.machine.folder, name);
  repository.git("worktree", "add", "-b", name, root);
  return new Repository(repository.machine, root, repository.origin);
}

function retype(repository, from, to) {
  repository.write({ [CHECKLIST]: readFileSync(join(repository.root, CHECKLIST), "utf8").replace(from, to) });
}

function age(file, minutes) {
  const then = new Date(Date.now() - minutes * 60_000);
  utimesSync(file, then, then);
}

/** A git that runs this shell text before each command, with the real one as $git. */
function gitWith(machine, text) {
  writeFiles(machine.folder, { "shim/git": `#!/bin/sh\ngit=/usr/bin/git\n${text}\nexec $git "$@"\n` });
  return { env: { PATH: `${join(machine.folder, "shim")}:${machine.env.PATH}` } };
}

test("it is off until a remote is named, and refuses the project's own repository and a public one", async () => {
  const machine = testMachine();
  const repository = machine.repository();
  expect([(await sync(repository)).error.code, await sync(repository, "status")]).toMatchObject([
    "sync-off",
    { status: "idle", remote: null },
  ]);
  machine.git(machine.folder, "clone", "--bare", repository.origin, "fork.git");
  for (const remote of ["origin", `file://${repository.origin}/`, "../fork.git", "."])
    expect((await sync(repository, "init", remote)).error.code).toBe("sync-to-origin");
  expect((await sync(repository, "init", "../missing.git")).error.code).toBe("sync-unreachable");

  const github = await testGithub();
  const notes = machine.repository({ "notes.md": "Mine.\n" });
  github.adopt(notes);
  const url = "http://github.localhost/owner/project.git";
  expect((await sync(repository, "init", url)).error.code).toBe("sync-to-public");
  await github.owner.api("PATCH", "", { private: true });
  await turnOn(repository, url);
  await add(repository, "Mend PROJ-7");
  await github.owner.api("PATCH", "", { private: false });
  expect(await sync(repository)).toMatchObject({
    status: "push-failed",
    reason: { code: "sync-to-public" },
    lastPushAt: null,
  });
  expect(await sync(repository, "off")).toMatchObject({ status: "idle", remote: null });
});

test("a token in one worktree's checklist holds back that file alone, until it is edited or skipped", async () => {
  const { repository, clone, everything } = await synced();
  const [side, token] = [worktree(repository, "side"), githubToken()];
  const credential = [
    "--credential-kind",
    "forge-token",
    "--credential-scope",
    "issues",
    "--credential-expiry",
    "none",
  ];
  await add(repository, "Mend the total", ...credential);
  await add(side, "Ask about the schema");
  repository.write({ ".abcd/.work.local/settings.json": '{ "notify": "say done" }' });
  retype(side, "the schema", token);

  const held = [{ path: join(side.root, CHECKLIST), rule: "github-token" }];
  const first = await repository.abcd(["sync"]);
  expect(first.stdout).toMatch(/^held:[\s\S]*side\/\.abcd.*\n +Rule: github-token\n +Fix: edit .*--skip-file/);
  expect(await sync(repository)).toMatchObject({
    status: "held",
    held,
    lastPushAt: expect.any(String),
    waitingSince: null,
  });
  // This repository was never set up, so both commands refuse.
  for (const command of [[], ["away", "--until", "1h"]])
    expect((await repository.abcd(command)).stderr).toContain("The sync holds back 1 file.");
  expect(everything()).toContain("Mend the total");
  expect(first.all + everything() + everything(clone())).not.toMatch(new RegExp(`${token}|Ask about|"side"|say done`));

  retype(side, token, "the index");
  expect(await sync(repository, "status")).toMatchObject({ status: "idle", held: [] });
  expect([(await sync(repository)).status, everything().includes("Ask about the index")]).toEqual(["ok", true]);

  writeStore(repository);
  retype(side, "the index", ADVISORY.title);
  retype(repository, "{", "");
  expect((await sync(side)).held.map(({ rule }) => rule)).toEqual(["invalid", "embargo"]);
  expect(await sync(side, "--skip-file", CHECKLIST, repository.root)).toMatchObject({ status: "ok", held: [] });
  expect((await sync(side, "--skip-file", "README.md")).error.code).toBe("sync-unknown-file");
  expect(await sync(side, "--include-file", CHECKLIST)).toMatchObject({ status: "held" });
});

test("a second scan that still flags commits nothing, and a failure of git is told", async () => {
  const { machine, repository, remote, everything } = await synced();
  await add(repository, "Mend the total");
  const token = githubToken();
  const tampering = gitWith(
    machine,
    `case "$*" in *"hash-object -w"*) sed 's/the total/${token}/' | $git "$@"; exit;; esac`,
  );
  const blocked = await repository.abcd(["sync", "--json"], tampering);
  expect(blocked).toMatchObject({
    exitCode: 1,
    json: { status: "blocked", reason: { message: expect.stringContaining("github-token") } },
  });
  expect([everything(), blocked.all.includes(token), (await sync(repository, "status")).status]).toEqual([
    "",
    false,
    "blocked",
  ]);

  writeFiles(remote, { "hooks/pre-receive": "#!/bin/sh\necho over quota; exit 1\n" });
  expect(await sync(repository)).toMatchObject({
    status: "push-failed",
    reason: { message: expect.stringContaining("over quota") },
  });
  rmSync(join(remote, "hooks/pre-receive"));
  expect((await sync(repository)).status).toBe("ok");
  expect(everything()).not.toContain(token);
});

test("two machines sync at once and lose nothing, and one restores the other's checklist for the same ticket", async () => {
  const { machine, repository: desktop, remote, everything } = await synced();
  // Another spelling of origin gives the repository another key.
  const laptop = testMachine().clone(desktop.origin);
  laptop.git("config", `url.${desktop.origin}.insteadOf`, "git@work:shop.git");
  laptop.git("remote", "set-url", "origin", "git@work:shop.git");
  await turnOn(laptop, remote);
  await add(desktop, "Mend PROJ-7");
  await add(machine.clone(desktop.origin), "Measure PROJ-8");
  await add(worktree(laptop, "other"), "Explain PROJ-9");

  // The laptop's whole sync happens between the desktop's pull and its push.
  const race = `env -C '${laptop.root}' ${Object.entries(laptop.machine.env)
    .map(([name, value]) => `${name}='${value}'`)
    .join(" ")} node ${cliPath} sync >&2`;
  const racing = gitWith(machine, `case "$*" in *" push "*) mkdir '${machine.folder}/raced' && ${race};; esac`);
  expect((await desktop.abcd(["sync", "--json"], racing)).json.status).toBe("ok");
  await Promise.all([add(desktop, "Test PROJ-7"), add(worktree(laptop, "third"), "Ship PROJ-10")]);
  expect(await Promise.all([sync(desktop), sync(laptop), sync(desktop)])).toMatchObject(
    Array(3).fill({ status: "ok" }),
  );
  const tip = machine.git(remote, "grep", "-ho", "[A-Z][a-z]* PROJ-[0-9]*", "abcd-sync").split("\n");
  expect(tip.sort()).toEqual(["Explain PROJ-9", "Measure PROJ-8", "Mend PROJ-7", "Ship PROJ-10", "Test PROJ-7"]);
  expect(everything()).not.toContain(machine.folder);

  // Someone puts a token into the copy on the remote.
  const tampered = machine.clone(remote);
  tampered.git("switch", "abcd-sync");
  const path = tampered.git("grep", "-l", "PROJ-8");
  tampered.publish({ [path]: readFileSync(join(tampered.root, path), "utf8").replace("Measure", githubToken()) });
  laptop.git("switch", "-c", "proj-7-total");
  const restored = await laptop.abcd(["checklist", "restore", "--yes"]);
  expect(restored.stdout).toContain(`Newer, in my checkout 2 on ${hostname().replace(/\..*/, "")} (it shares PROJ-7)`);
  expect(restored.stderr).toContain("fails its checks, and is left out");
  const { items } = (await laptop.abcd(["checklist", "show", "--json"])).json;
  expect(items.map(({ title }) => title)).toEqual(["Mend PROJ-7", "Test PROJ-7"]);

  // The desktop's later work is newer than the laptop's copy, though it was done before the copy was made.
  await add(desktop, "Document PROJ-7");
  rmSync(join(laptop.root, CHECKLIST));
  await laptop.abcd(["checklist", "restore", "--yes"]);
  await sync(desktop);
  expect((await laptop.abcd(["checklist", "restore", "--yes", "--json"])).json.own.items).toHaveLength(3);
});

test("a checklist comes back after git clean and a damaged clone, and a new root commit is no change", async () => {
  const { machine, repository, clone } = await synced();
  await add(repository, "Mend the total");
  await sync(repository);
  repository.git("push", "origin", `${repository.git("commit-tree", "-m", "Pages", "HEAD^{tree}")}:refs/heads/pages`);
  expect(await sync(repository, "status")).toMatchObject({ status: "ok", waitingSince: null });

  repository.git("clean", "-fdx");
  const tip = machine.git(clone(), "rev-parse", "origin/abcd-sync");
  writeFiles(clone(), { [`.git/objects/${tip.slice(0, 2)}/${tip.slice(2)}`]: "" });
  expect((await sync(repository)).status).toBe("ok");
  const { own } = (await repository.abcd(["checklist", "restore", "--yes", "--json"])).json;
  expect(own.items).toMatchObject([{ title: "Mend the total" }]);
});

test("a kill after any of git's steps is mended by the next sync; a fresh lock is left alone, and an old one cleared", async () => {
  const { machine, repository, remote, clone } = await synced();
  const steps = ["init", "fetch", "read-tree", "hash-object", "update-index", "commit-tree", "push", "update-ref"];
  for (const step of steps) {
    await add(repository, `Survive ${step}`);
    const killing = gitWith(machine, `case " $* " in *" ${step} "*) $git "$@"; kill -9 $PPID; exit;; esac`);
    expect((await repository.abcd(["sync"], killing)).signal).toBe("SIGKILL");
    // The dead sync's own lock is taken over after ten seconds.
    age(`${join(clone(), "..")}.lock`, 1);
    expect((await sync(repository)).status).toBe("ok");
    expect(machine.git(remote, "grep", "-c", `Survive ${step}`, "abcd-sync")).toMatch(/:1$/);
  }

  const lock = join(clone(), ".git/index.lock");
  writeFiles(clone(), { ".git/index.lock": "" });
  await add(repository, "Outlast a lock");
  age(lock, 9);
  expect([await sync(repository), existsSync(lock)]).toMatchObject([
    { status: "error", reason: { code: "sync-locked" } },
    true,
  ]);
  age(lock, 11);
  expect([(await sync(repository, "status")).status, existsSync(lock)]).toEqual(["error", true]);
  expect([(await sync(repository)).status, existsSync(lock)]).toEqual(["ok", false]);
});

test("a sync that never runs, or holds a file, shows in abcd, away and doctor", async () => {
  const { repository } = await synced(await project(testMachine()));
  const lines = async () => {
    const verbs = [[], ["away", "--until", "1h"], ["doctor"]];
    const results = await Promise.all(verbs.map((verb) => repository.abcd(verb, NO_WORKER)));
    return results.map(({ stdout }) => stdout.match(/The sync .*?[a-z\dZ]\./g));
  };
  await add(repository, "Mend the total");
  expect(await lines()).toEqual([null, null, null]);
  age(join(repository.root, CHECKLIST), 25 * 60);
  // An edit does not make the wait any shorter.
  await add(repository, "And the rounding");
  expect(await lines()).toEqual(Array(3).fill([expect.stringContaining("has not pushed changes")]));
  retype(repository, "the total", githubToken());
  age(join(repository.root, CHECKLIST), 25 * 60);
  expect(await lines()).toEqual(Array(3).fill(["The sync holds back 1 file."]));
});

test("the worker syncs after a change, and another machine's stats count the finished hand-offs", async () => {
  const { repository, remote, everything } = await synced(await project(testMachine()), {});
  await add(repository, "Mend the total");
  await send(repository);
  const cloud = await session(repository);
  cloud.work({ "total.txt": "6\n" });
  await cloud.handBack();
  await expect.poll(everything).toContain("Mend the total");
  expect((await notifyAndWait(repository)).json.state).toBe("passed");
  await expect.poll(everything).toContain('"hasPassed": true');

  const laptop = await turnOn(testMachine().clone(repository.origin), remote);
  await sync(laptop);
  const counted = { connector: "fake", sent: 1, passed: 1, sessions: 1 };
  expect((await laptop.abcd(["stats", "--json"])).json).toMatchObject({ otherMachines: 1, connectors: [counted] });
  expect((await repository.abcd(["stats", "--json"])).json).toMatchObject({ otherMachines: 0, connectors: [counted] });
});
