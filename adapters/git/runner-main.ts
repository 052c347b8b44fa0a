import { inScope } from "../system/scope.ts";
import { runGit } from "./run.ts";
import type { FromRunner, ToRunner } from "./runner.ts";

// The process that runner.ts starts. It ends with the worker, and a message with no call cancels that call.

const running = new Map<number, AbortController>();
const answer = (message: FromRunner): void => void process.send?.(message, undefined, {}, () => {});

// A terminal sends these to the whole group, and the worker still has git to run as it winds up.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
// The worker has gone. This process exits once it has ended each git, since one that hangs would stay for good.
process.on("disconnect", () => {
  for (const call of running.values()) call.abort();
});
process.on("message", ({ id, call }: ToRunner) => {
  if (!call) return running.get(id)?.abort();
  const cancelling = new AbortController();
  running.set(id, cancelling);
  inScope({ environment: process.env, signal: cancelling.signal }, () => runGit(call))
    .then(
      ({ exitCode, bytes, stderr, hasHung, isCutShort }) =>
        answer({ id, output: { exitCode, bytes, stderr, hasHung, isCutShort } }),
      ({ message, code, syscall }: NodeJS.ErrnoException) =>
        answer({ id, fault: { message, code, ...(syscall && { syscall }) } }),
    )
    .finally(() => running.delete(id));
});
