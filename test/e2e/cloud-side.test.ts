import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cloudClone, project } from "../support/hand-off.ts";
import { githubToken, homeOf } from "../support/leaks.ts";
import { testMachine, writeFiles } from "../support/scratch.ts";

const BRANCH = "fake/abcd-wip/iss-1";
const REPORT = ".abcd/work/cloud-reports/iss-1.md";
const BEGIN = ["begin", "--item", "iss-1", "--connector", "fake", "--attempt", "1234e5", "--json"];
const MENDED = { "total.txt": "6\n" };
const isPushed = (clone) => clone.originGit("branch", "--list", BRANCH) !== "";
const reportOnOrigin = (clone) => clone.originGit("show", `${BRANCH}:${REPORT}`);

async function begun(options) {
  const clone = cloudClone(await project(testMachine(), options));
  expect((await clone.cloud(BEGIN)).exitCode).toBe(0);
  return clone;
}

test("outside a session, begin stops before anything else, and hand-back prints the report and sends nothing", async () => {
  const clone = cloudClone(await project(testMachine()));
  const outside = { env: { FAKE_SESSION: "" } };
  expect(await clone.cloud(BEGIN, outside)).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("wrong-place"),
  });
  expect(existsSync(join(clone.root, ".abcd/.work.local"))).toBe(false);
  const printed = await clone.cloud(["hand-back", "--state", "stopped", "--did", "Looked around."], outside);
  expect(printed).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("Looked around."),
    stderr: expect.stringContaining("nothing was sent"),
  });
  expect([clone.git("branch", "--show-current"), isPushed(clone)]).toEqual(["trunk", false]);
});

test("begin refuses root, and the session can still report", async () => {
  const clone = cloudClone(await project(testMachine()));
  const prefix = process.getuid() === 0 ? [] : ["unshare", "--map-root-user"];
  const asRoot = (...args) =>
    clone.machine.run([...prefix, process.execPath, "scripts/cloud/abcd.mjs", ...args], {
      cwd: clone.root,
      keepRoot: true,
      env: { FAKE_SESSION: "1" },
    });
  expect((await asRoot(...BEGIN)).stdout).toContain("session-as-root");
  expect((await asRoot("hand-back", "--state", "stopped", "--failed", "Root.")).exitCode).toBe(0);
  expect(reportOnOrigin(clone)).toContain("attempt: 1234e5");
});

test("begin refuses an author who is no person without repeating it, and the report takes abcd's own", async () => {
  const clone = cloudClone(await project(testMachine()));
  clone.git("config", "user.name", "zebra[bot]");
  const refused = await clone.cloud(BEGIN);
  expect(refused.stdout).toContain("author-not-person");
  expect(refused.all).not.toContain("zebra");
  await clone.handBack("stopped");
  expect(clone.originGit("log", "-1", "--format=%an %cn", BRANCH)).toBe("abcd abcd");
});

test("the report is the last commit, alone; uncommitted work is named; and a second run changes nothing", async () => {
  const clone = await begun({ files: { ".gitignore": ".abcd/work/cloud-reports\n" } });
  clone.work(MENDED);
  clone.write({ "staged.txt": "x", "README.md": "Edited." });
  clone.git("add", "staged.txt");
  writeFiles(clone.machine.folder, { "needs.txt": `\ufeffSee ${homeOf("ada")}/trace.log\r\n` });
  const handBack = () => clone.handBack("handed-back", "--needs-file", join(clone.machine.folder, "needs.txt"));

  expect(await handBack()).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("staged.txt") });
  const tip = clone.originGit("rev-parse", BRANCH);
  expect(clone.originGit("show", "--name-only", "--format=", tip)).toBe(REPORT);
  expect(reportOnOrigin(clone)).toMatch(/"README.md"\n- "staged.txt"[\s\S]*\nSee ~\/trace.log\n\n## Still open/);
  expect(clone.git("status", "--short")).toBe(" M README.md\nA  staged.txt");
  expect((await handBack()).exitCode).toBe(0);
  expect(clone.originGit("rev-parse", BRANCH)).toBe(tip);
});

test.each([
  ["a secret in the report", "github-token", (it) => it.work(MENDED), ["--failed", githubToken()]],
  ["work that was never committed", "total.txt", (it) => it.write(MENDED), []],
  ["a commit without its trailer", "Assisted-by", (it) => it.commit(MENDED, "Mend it"), []],
  ["work left on the item's branch", `git switch ${BRANCH}`, (it) => [it.work(MENDED), it.git("switch", "trunk")], []],
])("%s is sent back to the agent to mend, with nothing pushed", async (_, named, arrange, flags) => {
  const clone = await begun();
  arrange(clone);
  const { exitCode, all } = await clone.handBack("handed-back", ...flags);
  expect([exitCode, all, isPushed(clone)]).toEqual([1, expect.stringContaining(named), false]);
  expect(all).not.toContain(githubToken());
});

test("when origin refuses the work, the report goes alone as stopped, with no identity; mended work follows with no force", async () => {
  const clone = await begun();
  clone.originGit("config", "receive.denyNonFastForwards", "true");
  const refusing =
    '#!/bin/sh\ngit cat-file -e "$3:big.bin" 2>/dev/null || exit 0\necho "Test Person <person@example.com> may not push big.bin"; exit 1\n';
  writeFiles(clone.origin, { "hooks/update": refusing });
  clone.work({ ...MENDED, "big.bin": "x" });
  const refused = await clone.handBack();
  expect([refused.exitCode, refused.stderr]).toEqual([1, expect.stringContaining("may not push big.bin")]);
  expect(reportOnOrigin(clone)).toMatch(
    /state: stopped[\s\S]*## Why the push failed\n\norigin refused it.\nremote: \[identity\] <\[identity\]> may not/,
  );
  expect(clone.originGit("show", `${BRANCH}:total.txt`)).toBe("5");

  clone.git("rm", "big.bin");
  clone.git("commit", "--amend", "--no-edit");
  expect((await clone.handBack()).exitCode).toBe(0);
  expect([clone.originGit("show", `${BRANCH}:total.txt`), reportOnOrigin(clone)]).toEqual([
    "6",
    expect.stringContaining("state: handed-back"),
  ]);
});

test("when every push fails and there is no tracking issue, it prints the report and exits 1", async () => {
  const clone = await begun();
  writeFiles(clone.origin, { "hooks/pre-receive": "#!/bin/sh\nexit 1\n" });
  clone.work(MENDED);
  expect(await clone.handBack()).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("Mended the total."),
    stderr: expect.stringContaining("no tracking issue"),
  });
});

test("a committed bundle passes over configuration that is newer than it", async () => {
  const repository = await project(testMachine());
  const newer = {
    version: 1,
    gates: [{ name: "a", run: "true", shiny: 1 }],
    shiny: true,
    connectors: { next: { kind: "unheard-of" } },
  };
  repository.publish({ ".abcd/cloud.json": JSON.stringify(newer) });
  expect((await cloudClone(repository).cloud(BEGIN)).exitCode).toBe(0);
});
