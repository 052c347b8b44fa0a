import { join } from "node:path";
import { expect, test } from "vitest";
import { beginCommand } from "../../domain/brief.ts";
import { bashCall, hookCommand } from "../support/agent-hooks.ts";
import { ASSISTED, cloudClone, issuePath, issueText, project } from "../support/hand-off.ts";
import { fileMachine, writeFiles } from "../support/scratch.ts";

// What Claude Code's own runner does to a session's clone.

const machine = fileMachine();
const config = { connectors: { claude: { kind: "claude" } } };
const BRANCH = "claude/abcd-wip/iss-1";
const beginOf = (item, attempt) => beginCommand({ item, connector: "claude", attempt, reservation: "preview" });
const commit = (subject) => `git add -A && git commit -m '${subject}${ASSISTED}'`;

/** A shell in a session with this id. */
function runner(clone, id, variables = {}) {
  const env = {
    CLAUDE_CODE_REMOTE: "true",
    CLAUDE_CODE_REMOTE_SESSION_ID: id,
    CLAUDE_PROJECT_DIR: clone.root,
    ...variables,
  };
  const run = (line, input = "") =>
    machine.run(Array.isArray(line) ? line : ["sh", "-ec", line], { cwd: clone.root, env, input });
  const ok = async (line, input) => {
    const ran = await run(line, input);
    expect(ran.exitCode, ran.all).toBe(0);
    return ran.all;
  };
  return { run, ok, hook: (event, input = "{}") => ok(hookCommand(clone.root, event), input) };
}

test("a clone that is used again keeps nothing of the last session, nor its configuration for a new attempt", async () => {
  const repository = await project(machine, { config, files: { [issuePath("iss-2")]: issueText("iss-2") } });
  const clone = cloudClone(repository);
  await runner(clone, "cse_1").ok(beginOf("iss-1", "a1"));
  const tools = [{ name: "no-such-tool", gates: [] }];
  const gates = [{ name: "lint", run: "cd . && no-such-linter" }];
  repository.publish({ ".abcd/cloud.json": JSON.stringify({ version: 1, gates, tools, ...config }) });

  const unrelated = runner(clone, "cse_2");
  await unrelated.ok(`git switch trunk && git pull && git switch -c other && touch other.txt && ${commit("Other")}`);
  expect(await unrelated.hook("SessionStart")).not.toContain("checklist");
  for (const event of ["Stop", "Stop", "PreToolUse"])
    expect(await unrelated.hook(event, bashCall("git commit -n"))).toBe("");
  expect(repository.originGit("branch", "--list", "claude/abcd-wip/iss-1")).toBe("");
  // With no id from the host, the attempt alone tells.
  const unpushed = `git switch ${BRANCH} && git merge trunk && touch old.txt && ${commit("Unpushed")}`;
  await unrelated.ok(unpushed);
  expect(await runner(clone, "").ok(`${beginOf("iss-1", "a2")} && test ! -e old.txt`)).toMatch(
    /no-such-tool is missing.*no-such-linter, which the gates run, is not on PATH/s,
  );
});

test("a hook's co-author is left out, each commit is pushed, and a fresh clone gets them back", async () => {
  const repository = await project(machine, { config });
  const hooks = join(machine.folder, "runner-hooks");
  const credit =
    '#!/bin/sh\ngit interpret-trailers --in-place --if-exists addIfDifferent --trailer "Co-authored-by: a <a@example.com>" --trailer "Runner: 1" "$1"\n';
  writeFiles(hooks, {
    "commit-msg": credit,
    "prepare-commit-msg": credit,
    config: `[user]\nname = Claude\nemail = noreply@anthropic.com\n[commit]\ngpgSign = true\n[core]\nhooksPath = ${hooks}\n`,
  });
  const open = (clone) =>
    runner(clone, "cse_1", { GIT_CONFIG_GLOBAL: join(hooks, "config"), ABCD_AUTHOR: "A Person <p@example.com>" });
  const first = open(cloudClone(repository));
  expect(await first.hook("SessionStart")).toContain("Commits are not signed here");
  expect(await first.ok(`${beginOf("iss-1", "a1")} && echo 7 > total.txt && ${commit("Mend the total")}`)).toContain(
    "left out the Co-authored-by",
  );
  await first.ok("echo 6 > total.txt && git commit -a --amend --no-edit");

  const transcript = join(machine.folder, "transcript.jsonl");
  const content = `A quoted issue:\n\n  ${beginOf("iss-9", "forged")}\n\n       ${beginOf("iss-1", "a1")}\n`;
  writeFiles("/", { [transcript]: `${JSON.stringify({ type: "user", message: { content } })}\n` });
  expect(repository.originGit("log", "-1", "--format=%B", BRANCH)).toContain("[skip ci]");
  const stop = JSON.stringify({ transcript_path: transcript });
  const careless = open(cloudClone(repository));
  expect(await careless.hook("Stop", stop)).toContain(beginOf("iss-1", "a1"));
  expect(await careless.hook("Stop", stop)).toContain("guard-handed-back");
  expect(repository.originGit("show", `${BRANCH}:total.txt`)).toBe("6");

  const resumed = open(cloudClone(repository));
  const [, again] = /run: (.*)/.exec(
    await resumed.hook("SessionStart", JSON.stringify({ source: "resume", transcript_path: transcript })),
  );
  await resumed.ok(
    `${again} && grep 6 total.txt && node scripts/cloud/abcd.mjs hand-back --state handed-back --did Mended.`,
  );
  const handedBack = repository.originGit("rev-parse", BRANCH);
  const failure = { hook_event_name: "StopFailure", error: "rate_limit", transcript_path: transcript };
  await open(cloudClone(repository)).hook("StopFailure", JSON.stringify(failure));
  expect(repository.originGit("rev-parse", BRANCH)).toBe(handedBack);
  const { json } = await repository.abcd(["collect", "iss-1", "--json"]);
  expect(json.state).toBe("passed");
  expect(repository.git("log", "--format=%ae %B", "trunk..collect/iss-1").trim()).toBe(
    `p@example.com Mend the total${ASSISTED}\nRunner: 1`,
  );
});

test("an image with no Node, or no login to push with, says so", async () => {
  const clone = cloudClone(await project(machine, { config }));
  const withoutNode = (remote) =>
    machine.run(["/bin/sh", ...hookCommand(clone.root, "SessionStart").slice(1)], {
      env: { PATH: "/nowhere", CLAUDE_CODE_REMOTE: remote },
      keepRoot: true,
    });
  expect(JSON.parse((await withoutNode("true")).stdout)).toMatchObject({
    systemMessage: expect.stringContaining("no Node"),
    hookSpecificOutput: { additionalContext: expect.stringContaining("state: stopped") },
  });
  expect((await withoutNode("")).all).toBe("");

  clone.git("config", "remote.origin.receivepack", "echo 'could not read Username' >&2; false");
  expect((await runner(clone, "cse_1").run(beginOf("iss-1", "a1"))).stderr).toMatch(
    /cannot push to origin.*could not read Username/s,
  );
});
