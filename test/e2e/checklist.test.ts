import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECKLIST, checklistText, entry, LAST_GOOD } from "../support/checklist.ts";
import { cloudClone, issuePath, issueText, project } from "../support/hand-off.ts";
import { githubToken } from "../support/leaks.ts";
import { cliPath, testMachine, writeFiles } from "../support/scratch.ts";

const TOKEN = githubToken();
const titles = ({ json }) => json.items.map(({ title }) => title);

test("in a session: begin starts it, the hook recalls it, the report has what is open, and no token gets out", async () => {
  const files = { [issuePath("iss-1")]: issueText("iss-1", { remedy: "Start the loop at zero" }) };
  const clone = cloudClone(await project(testMachine(), { files }));
  const checklist = (...args) => clone.cloud(["checklist", ...args]);
  await clone.cloud(["begin", "--item", "iss-1", "--connector", "fake", "--attempt", "a1"]);
  expect((await checklist("add", "Ask @owner", "--waits-on", "person:owner")).stdout).toContain("[waiting] ask-owner");
  expect((await checklist("done", "criterion-1")).stdout).toContain("[done] criterion-1: Start the loop at zero");

  const refusals = await Promise.all([
    checklist("set", "ask-owner", "--credential-kind", TOKEN, "--json"),
    checklist("add", "Deploy", `--token=${TOKEN}`),
    checklist("done", TOKEN),
    checklist("write", checklistText([entry(TOKEN)])),
  ]);
  expect(refusals.map(({ exitCode }) => exitCode)).toEqual([1, 2, 2, 2]);
  expect(refusals[0].stderr).toContain("items[1].credential.kind: github-token");

  clone.write({ [CHECKLIST]: checklistText([entry(`Deploy with ${TOKEN}`)]) });
  expect((await clone.cloud(["hook", "session-start"], { env: { FAKE_SESSION: "" } })).all).toBe("");
  const hook = await clone.cloud(["hook", "session-start"]);
  expect(hook.stdout).toMatch(/abcd setup:.*items\[0\].title: github-token.*\[waiting\] ask-owner.*\[done\] crit/s);
  clone.work({ "total.txt": "6\n" });
  const handedBack = await clone.handBack();
  const report = clone.originGit("show", "fake/abcd-wip/iss-1:.abcd/work/cloud-reports/iss-1.md");
  expect(report).toMatch(/## Still open on the checklist\n\n```text\n.*\[waiting\] ask-owner: Ask @owner.*\n```$/s);
  expect(report).not.toContain("criterion-1");

  const history = clone.git("log", "--all", "--patch", "--", ".abcd");
  const everything = [...refusals, hook, handedBack].map(({ all }) => all).join() + history;
  expect(everything + readFileSync(join(clone.root, LAST_GOOD))).not.toContain(TOKEN.slice(4, 10));
  expect(history).not.toContain("abcd/checklist/v1");
});

/** Loaded before abcd: at the chosen write of a checklist, it writes half and kills its own process. */
const CRASH = `const fs = require("node:fs");
const write = fs.write;
let seen = 0;
fs.write = (file, data, ...rest) => {
  if (!String(data).includes("abcd/checklist/v1") || ++seen < process.env.CRASH_AT) return write(file, data, ...rest);
  fs.writeSync(file, String(data).slice(0, data.length / 2));
  process.kill(process.pid, "SIGKILL");
};`;

test("a crash in the middle of either file's write leaves a readable checklist", async () => {
  const repository = testMachine().repository();
  const { machine, root } = repository;
  writeFiles(machine.folder, { "crash.cjs": CRASH });
  await repository.abcd(["checklist", "write", "-"], { input: JSON.stringify({ items: [entry("Before")] }) });
  const command = [process.execPath, "--require", join(machine.folder, "crash.cjs"), cliPath];
  for (const [CRASH_AT, left] of Object.entries({ 1: ["Before"], 2: ["Before", "After"] })) {
    const crashed = await machine.run([...command, "checklist", "add", "After"], { cwd: root, env: { CRASH_AT } });
    expect(crashed.signal).toBe("SIGKILL");
    const shown = await repository.abcd(["checklist", "show", "--json"]);
    expect([titles(shown), shown.stderr]).toEqual([left, ""]);
    expect(JSON.parse(readFileSync(join(root, LAST_GOOD))).items).toEqual([entry("Before")]);
    // In place of the ten seconds after which a dead writer's lock is taken over.
    rmSync(join(root, `${CHECKLIST}.lock`), { recursive: true });
  }
});

test("restore shows both, proposes the newer from another worktree, and takes it only when told", async () => {
  const repository = testMachine().repository();
  const other = join(repository.machine.folder, "other");
  repository.git("worktree", "add", other);
  const own = checklistText([entry("Port PROJ-7"), entry("Tell the owner", { id: "tell" })]);
  const newer = checklistText([entry("Port PROJ-7", { state: "done" })], { updated_at: "2026-01-02T00:00:00Z" });
  repository.write({ [CHECKLIST]: own });
  writeFiles(other, { [CHECKLIST]: newer });

  const offered = await repository.abcd(["checklist", "restore"]);
  expect(offered.stdout).toMatch(/\[working\] one.*Newer, in \S+other \(it shares PROJ-7\).*\[done\] one.*Proposed/s);
  expect([offered.exitCode, readFileSync(join(repository.root, CHECKLIST), "utf8")]).toEqual([5, own]);
  const { json } = await repository.abcd(["checklist", "restore", "--yes", "--json"]);
  expect(json.own.items.map(({ id, state }) => `${id} ${state}`)).toEqual(["one done", "tell working"]);

  repository.write({ [CHECKLIST]: "{" });
  const mended = await repository.abcd(["checklist", "restore", "--yes", "--json"]);
  expect(mended.json).toMatchObject({ proposed: "last-good", isRestored: true, own: { items: json.own.items } });
});
