import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { tryGit } from "../../../adapters/git/git.ts";
import { inScope } from "../../../adapters/system/scope.ts";
import { isAlive } from "../../support/hand-off.ts";
import { testMachine, writeFiles } from "../../support/scratch.ts";

/** A stand-in for ssh with this text, and the ids that it has written to its file. */
function withSsh(text) {
  const { folder, env } = testMachine();
  writeFiles(folder, { ssh: `#!/bin/sh\n${text}\n`, "ssh.pids": "" });
  const pids = () => (readFileSync(join(folder, "ssh.pids"), "utf8").match(/\d+/g) ?? []).map(Number);
  onTestFinished(() => {
    for (const pid of existsSync(folder) ? pids().filter(isAlive) : []) process.kill(pid, "SIGKILL");
  });
  const environment = { ...env, GIT_SSH_COMMAND: join(folder, "ssh"), GIT_SSH_VARIANT: "simple" };
  const ask = (signal) => inScope({ environment, signal }, () => tryGit(folder, ["ls-remote", "localhost:x"]));
  return { ask, pids };
}

const HANGS = 'echo $$ >>"$0.pids"; exec tail -f /dev/null';
const timeout = 30_000;

test("a cancel ends git and the ssh under it", { timeout }, async () => {
  const { ask, pids } = withSsh(HANGS);
  const cancel = new AbortController();
  const asking = ask(cancel.signal);
  await expect.poll(pids).toHaveLength(1);
  cancel.abort(new Error("cancelled"));
  await expect(asking).rejects.toThrow("cancelled");
  await expect.poll(() => pids().filter(isAlive)).toEqual([]);
});

test("git's answer is not held up by a program that it leaves running", { timeout }, async () => {
  const { ask, pids } = withSsh('tail -f /dev/null >/dev/null & echo $! >>"$0.pids"; echo denied >&2; exit 255');
  expect(await ask()).toMatchObject({ exitCode: 128, stderr: expect.stringContaining("denied") });
  expect(pids().filter(isAlive)).toHaveLength(1);
});

test("once a remote has hung, one call at a time waits for it, and the rest fail at once", { timeout }, async () => {
  const { ask, pids } = withSsh(HANGS);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const first = ask();
  // On a busy machine ssh can be running before this process has set its timer.
  await vi.waitUntil(() => pids().length === 1 && vi.getTimerCount() > 0, { timeout, interval: 20 });
  vi.runOnlyPendingTimers();
  vi.useRealTimers();
  expect((await first).stderr).toContain("no answer");

  const cancel = new AbortController();
  const second = ask(cancel.signal);
  expect((await ask()).stderr).toContain("no answer");
  await expect.poll(pids).toHaveLength(2);
  cancel.abort(new Error("cancelled"));
  await expect(second).rejects.toThrow("cancelled");
});
