import { fork } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { sendSignal } from "../../../adapters/system/processes.ts";
import { isAlive } from "../../support/hand-off.ts";
import { testMachine, writeFiles } from "../../support/scratch.ts";
import { projectRoot } from "../../support/tools.ts";

test("a git that hangs ends with the worker, as does the runner", async () => {
  const { folder, env } = testMachine();
  const runner = fork(join(projectRoot, "dist/git-runner.js"), { env, execArgv: [], serialization: "advanced" });
  writeFiles(folder, { pids: "" });
  const started = () => (readFileSync(join(folder, "pids"), "utf8").match(/\d+/g) ?? []).map(Number);
  const alive = () => [runner.pid, ...started()].filter(isAlive);
  const args = ["-c", "alias.hang=!echo $PPID $$ >pids; exec tail -f /dev/null", "hang"];
  runner.send({ id: 1, call: { folder, args, env, longestSilenceMs: 3_600_000 } });
  await expect.poll(alive).toHaveLength(3);
  const pids = alive();
  onTestFinished(() => {
    for (const pid of pids.filter(isAlive)) sendSignal(pid, "SIGKILL");
  });
  runner.disconnect();
  await expect.poll(alive).toEqual([]);
});
