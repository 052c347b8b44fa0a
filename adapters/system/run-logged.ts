import { rm, stat } from "node:fs/promises";
import { formatDuration } from "../../domain/text.ts";
import { readStored, writeStored } from "./files.ts";
import { type DetachedOptions, endProcessTree, KnownProcess, sendSignal, startDetached } from "./processes.ts";
import { cancelSignal, type Environment } from "./scope.ts";

export interface CommandSetting {
  readonly clone: string;
  readonly env: Environment;
  /** The sandbox's words, or none. */
  readonly wrapper: readonly string[];
  /** Names the running gate's process, so that a worker that died leaves none behind. */
  readonly processFile: string;
}

interface CommandResult {
  /** How it failed, as the end of a sentence; undefined when it passed. */
  readonly failure: string | undefined;
  /** The computer slept meanwhile, which drops connections and trips timeouts. */
  readonly sleptThrough: boolean;
}

const GRACE_MS = 2_000;
/** A gate that prints without end would fill the disk long before its timeout. */
const MAX_LOG_GIB = 1;
const LOG_CHECK_MS = 250;
const TICK_MS = 1_000;
const SLEEP_GAP_MS = 30_000;

export async function endLeftoverCommand(processFile: string): Promise<void> {
  const leftover = await readStored(processFile, KnownProcess);
  if (leftover) await endProcessTree(leftover, GRACE_MS);
}

/** Runs one gate, or a reviewer, with its output going straight to `log`. A limit or a cancel ends its whole process tree. */
export async function runLogged(
  gate: { readonly run: string | readonly string[]; readonly timeout: number },
  { clone, env, wrapper, processFile }: CommandSetting,
  log: string,
  streams: Pick<DetachedOptions, "stdinFile" | "errorLog"> = {},
): Promise<CommandResult> {
  const signal = cancelSignal();
  signal?.throwIfAborted();
  await rm(log, { force: true });
  const command = typeof gate.run === "string" ? ["/bin/sh", "-c", gate.run] : gate.run;
  const running = await startDetached([...wrapper, ...command], { cwd: clone, env, log, ...streams });
  let ending: Promise<void> | undefined;
  const end = (): void => {
    ending ??= endProcessTree(running.process, GRACE_MS);
  };
  let excess: string | undefined;
  const endFor = (why: string): void => {
    excess ??= why;
    end();
  };
  const timeout = setTimeout(endFor, gate.timeout, `did not finish within ${formatDuration(gate.timeout)}`);
  const sizeCheck = setInterval(async () => {
    if (await isOverfull([log, streams.errorLog ?? log])) endFor(`was stopped for printing over ${MAX_LOG_GIB} GiB`);
  }, LOG_CHECK_MS);
  const clock = watchForSleep();
  signal?.addEventListener("abort", end);
  try {
    if (signal?.aborted) end();
    await writeStored(processFile, running.process);
    const exitCode = await running.exited;
    await ending;
    signal?.throwIfAborted();
    const failure = excess ?? (exitCode === undefined ? "was ended by a signal" : `failed with exit code ${exitCode}`);
    return { failure: exitCode === 0 && !ending ? undefined : failure, sleptThrough: clock.hasSlept() };
  } finally {
    clearTimeout(timeout);
    clearInterval(sizeCheck);
    clock.stop();
    signal?.removeEventListener("abort", end);
    // Whatever it left running in the background.
    sendSignal(-running.process.pid, "SIGKILL");
  }
}

async function isOverfull(logs: readonly string[]): Promise<boolean> {
  const found = await Promise.all(logs.map((log) => stat(log).catch(() => undefined)));
  return found.some((file) => file && file.size > MAX_LOG_GIB * 1024 ** 3);
}

function watchForSleep(): { hasSlept(): boolean; stop(): void } {
  let lastTick = Date.now();
  let slept = false;
  const tick = (): boolean => {
    slept ||= Date.now() - lastTick > SLEEP_GAP_MS;
    lastTick = Date.now();
    return slept;
  };
  const timer = setInterval(tick, TICK_MS);
  return { hasSlept: tick, stop: () => clearInterval(timer) };
}
