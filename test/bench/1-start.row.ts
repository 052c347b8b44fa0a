import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, send, session } from "../support/hand-off.ts";
import { benchMachine } from "../support/scratch.ts";
import { ABCD, atMostTimes, inTurns, record, timed } from "./support/measure.ts";

const RUNS = 21;

test("--help, and the guard hook in a session that has begun", async (context) => {
  const repository = await project(benchMachine());
  await send(repository);
  const cloud = await session(repository);
  await repository.abcd(["server", "stop"]);
  const settings = JSON.parse(readFileSync(join(cloud.root, ".claude/settings.json"), "utf8"));
  const guard = (command) =>
    timed(cloud, 'sh -c "$HOOK" <<<"$CALL"', {
      HOOK: settings.hooks.PreToolUse[0].hooks[0].command,
      CALL: JSON.stringify({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } }),
      CLAUDE_PROJECT_DIR: cloud.root,
      FAKE_SESSION: "1",
    });
  expect((await guard("git commit --no-verify")).stdout).toContain('"deny"');

  const [node, help, hook] = await inTurns(
    RUNS,
    () => timed(repository, "node -e 0"),
    () => timed(repository, `${ABCD} --help`),
    () => guard("npm test && git status"),
  );
  expect([help.stdout, hook.stdout]).toEqual([expect.stringContaining("Usage: abcd"), ""]);
  record(context, { what: "`abcd --help`", ...atMostTimes(1.5, help, node, "`node -e 0`") });
  record(context, { what: "The guard hook, on a call that it allows", ...atMostTimes(2, hook, node, "`node -e 0`") });
});
