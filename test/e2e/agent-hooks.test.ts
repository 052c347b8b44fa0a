import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bashCall, hookCommand } from "../support/agent-hooks.ts";
import { cloudClone, GATE, project } from "../support/hand-off.ts";
import { fileMachine } from "../support/scratch.ts";

const machine = fileMachine();
const BRANCH = "fake/abcd-wip/iss-1";
const BEGIN = ["begin", "--item", "iss-1"];
const LOG = ".abcd/.work.local/cloud/guard.log";
const OUTSIDE = { FAKE_SESSION: "" };

async function hookedClone(config) {
  const clone = cloudClone(await project(machine, { config, files: { "package.json": '{ "type": "module" }' } }));
  const hook = async (event, input = "{}", variables = {}) => {
    const env = { FAKE_SESSION: "1", CLAUDE_PROJECT_DIR: clone.root, ...variables };
    const ran = await machine.run(hookCommand(clone.root, event), { input, env });
    expect(ran, ran.all).toMatchObject({ exitCode: 0, stderr: "" });
    return ran.stdout;
  };
  const report = () => clone.originGit("show", `${BRANCH}:.abcd/work/cloud-reports/iss-1.md`);
  const files = () => clone.git("status", "--porcelain", "--ignored") + clone.git("config", "--local", "--list");
  return Object.assign(clone, { hook, report, files });
}

test("the guard acts only in a session that has begun, warns of what it cannot read, and logs no content", async () => {
  const clone = await hookedClone();
  const [before, toTrunk] = [clone.files(), bashCall("git push origin HEAD:trunk # zebra")];
  for (const event of ["SessionStart", "PreToolUse", "Stop"])
    expect(await clone.hook(event, toTrunk, OUTSIDE)).toBe("");
  expect([await clone.hook("PreToolUse", toTrunk), await clone.hook("Stop"), clone.files()]).toEqual(["", "", before]);

  await clone.cloud(BEGIN);
  expect(JSON.parse(await clone.hook("PreToolUse", toTrunk)).hookSpecificOutput).toMatchObject({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringMatching(
      /guard-default-branch.*pushes to trunk.*git push origin HEAD:fake/s,
    ),
  });
  expect(await clone.hook("PreToolUse", bashCall("echo zebra"))).toBe("");
  expect(JSON.parse(await clone.hook("PreToolUse", '{"tool_name":"Bash","tool_input":{"script":"zebra"}}'))).toEqual({
    systemMessage: expect.stringContaining("guard-unjudged"),
  });
  expect(readFileSync(join(clone.root, LOG), "utf8").replace(/^\d{4}-\S+Z /gm, "")).toBe(
    "tool guard-default-branch\ntool allowed\ntool guard-unjudged\n",
  );

  // A person who opens the clone afterwards.
  expect([await clone.hook("PreToolUse", toTrunk, OUTSIDE), await clone.hook("Stop", "{}", OUTSIDE)]).toEqual(["", ""]);
  rmSync(join(clone.root, LOG));
  mkdirSync(join(clone.root, LOG));
  expect(await clone.hook("PreToolUse", bashCall("git commit -n"))).toContain("guard-hook-skipped");
});

test("an agent that has handed back may stop, until it commits again; a damaged state traps nobody", async () => {
  const clone = await hookedClone();
  await clone.cloud(BEGIN);
  clone.work({ "total.txt": "6\n" });
  await clone.handBack();
  clone.git("switch", "trunk");
  expect(await clone.hook("Stop")).toBe("");

  clone.git("switch", BRANCH);
  clone.work({ "more.txt": "More.\n" });
  clone.git("switch", "trunk");
  expect(JSON.parse(await clone.hook("Stop"))).toMatchObject({ decision: "block" });
  expect(clone.report()).toContain("state: handed-back");
  expect(JSON.parse(await clone.hook("Stop"))).toEqual({ systemMessage: expect.stringContaining("guard-handed-back") });
  expect([clone.report(), clone.originGit("show", `${BRANCH}:more.txt`)]).toEqual([
    expect.stringContaining("state: stopped"),
    "More.",
  ]);
  expect(await clone.hook("Stop")).toBe("");

  clone.write({ ".abcd/.work.local/cloud/session.json": "{" });
  expect(Object.keys(JSON.parse(await clone.hook("Stop")))).toEqual(["systemMessage"]);
});

test("env-check writes nothing, and stops only for a gate's tool; a session that stops there reports why", async () => {
  const clone = await hookedClone({
    tools: [
      { name: "adder", gates: [GATE.name], setup: "echo no mirror >&2; exit 3" },
      { name: "optional", gates: [] },
    ],
  });
  const before = clone.files();
  expect(await clone.cloud(["env-check"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/adder is missing. Gates that need it: total. Its set-up step: echo.*optional is/s),
  });
  machine.env.PATH += `:${clone.root}/.git/bin`;
  clone.write({ ".git/bin/adder": "#!/bin/sh\n" });
  expect(await clone.cloud(["env-check"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("optional is missing. No gate needs it."),
  });
  expect(clone.files()).toBe(before);

  rmSync(join(clone.root, ".git/bin/adder"));
  expect(await clone.hook("SessionStart")).toMatch(/The set-up step of adder .*3.*no mirror/s);
  expect((await clone.cloud(BEGIN)).stderr).toContain("gate-tool-missing");
  await clone.hook("Stop");
  await clone.hook("Stop");
  expect(clone.report()).toMatch(/state: stopped.*adder is missing/s);
});

test("with no forge, setup takes ABCD_AUTHOR or sets nothing, and never repeats the machine's identity", async () => {
  const clone = await hookedClone();
  const shellFile = join(machine.folder, "shell-start");
  const env = { GIT_AUTHOR_NAME: "zebra[bot]", CLAUDE_ENV_FILE: shellFile };
  const unset = await clone.hook("SessionStart", "{}", env);
  expect(unset.match(/ABCD_AUTHOR.*/g)).toEqual(["ABCD_AUTHOR is not set, so no author was set."]);
  expect(clone.files()).not.toContain("user.");
  const set = await clone.hook("SessionStart", "{}", { ...env, ABCD_AUTHOR: `"O'Other" <other@example.com>` });
  expect(unset + set).not.toContain("zebra");
  const later = ["sh", "-c", '. "$CLAUDE_ENV_FILE" && git var GIT_AUTHOR_IDENT'];
  expect((await machine.run(later, { cwd: clone.root, env })).stdout).toContain("O'Other <other@example.com>");
});

test("two stops with work in the background send no report, and two without any do", async () => {
  const clone = await hookedClone();
  await clone.cloud(BEGIN);
  const stop = (more) =>
    clone.hook("Stop", JSON.stringify({ hook_event_name: "Stop", background_tasks: [], session_crons: [], ...more }));
  expect(await stop({ background_tasks: [{ id: "1", type: "shell", status: "running" }] })).toContain(
    "guard-still-waiting",
  );
  for (const waiting of [{ background_tasks: [{ id: "1" }] }, { session_crons: [{ id: "2" }] }])
    expect(await stop(waiting)).toBe("");
  expect(await stop()).toContain("guard-not-handed-back");
  expect(clone.originGit("branch", "--list", BRANCH)).toBe("");
  expect(await stop()).toContain("guard-handed-back");
  expect(clone.report()).toContain("state: stopped");
});
