import { readFile } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";
import { ensureHome, homePath } from "../../adapters/home/home.ts";
import { builtFile, logTail, readStored, writeStored } from "../../adapters/system/files.ts";
import { endProcess, isRunning, KnownProcess, startRecorded } from "../../adapters/system/processes.ts";
import { fullReason, refusal } from "../../domain/refusal.ts";
import { embeddedTarget, externalTarget, type Target } from "../client/target.ts";
import { askWorker, type VerbMessage, type WorkerIdentity } from "../control-socket.ts";
import { freshOutputFile, lastServer, runningServer, stopServer, withLifeCycleLock } from "../server/state.ts";
import {
  forgetWatchdog,
  lastWatchdog,
  runningWatchdog,
  startWatchdog,
  stopWatchdog,
  updateLine,
  type WorkerMemory,
  workerCommand,
} from "./watchdog.ts";

const START_TIMEOUT_MS = 90_000;
const REVIVAL_TIMEOUT_MS = 15_000;
const POLL_MS = 50;
/** Longer than the worker gives its activities to wind up. */
const STOP_GRACE_MS = 15_000;

/** A verb insists on its own build only once, or a `wait` from before an upgrade would bring the old worker back. */
let hasBeenServed = false;

let build: Promise<string> | undefined;

/** Read once, since an upgrade replaces the file under a command that is still running. */
export function buildId(): Promise<string> {
  build ??= readFile(builtFile("build-id"), "utf8");
  return build;
}

export function nameOf({ address, namespace }: Target): string {
  return `${address}/${namespace}`;
}

/** The server to talk to, if that needs nothing started. */
export async function currentTarget(): Promise<Target | undefined> {
  const external = externalTarget();
  const server = external ? undefined : await runningServer();
  return external ?? (server && embeddedTarget(server));
}

/** The caller holds the life-cycle lock. */
export async function ensureTarget(say: (text: string) => void): Promise<Target> {
  await ensureHome();
  const external = externalTarget();
  // Both load Temporal's client, which a verb that finds all running does without.
  if (external) await (await import("../client/connection.ts")).requireSearchAttributes(external);
  return external ?? embeddedTarget(await (await import("../server/embedded.ts")).ensureServer(say));
}

/**
 * Sees to it that a server and a worker of this build are running, and gives the worker this process's environment
 * for the checkouts and requests that `keys` names.
 */
export async function ensureRunning(keys: readonly string[], say: (text: string) => void): Promise<Target> {
  const message = { keys: [...keys], environment: process.env };
  const target = await ensureServing(message, hasBeenServed ? undefined : await buildId(), say);
  hasBeenServed = true;
  return target;
}

/** With no `build`, a worker of any build will do. */
async function ensureServing(
  message: VerbMessage,
  build: string | undefined,
  say: (text: string) => void,
): Promise<Target> {
  const serves = (target: Target, worker: WorkerIdentity | undefined): boolean =>
    worker?.target === nameOf(target) && worker.build === (build ?? worker.build);
  const current = await currentTarget();
  if (current && serves(current, await askWorker(message))) return current;
  await giveWayToWatchdog();
  return withLifeCycleLock(async () => {
    if (await runningWorker()) {
      const target = await ensureTarget(say);
      if (serves(target, await askWorker(message))) return target;
    }
    await stopWorker();
    return startBoth(message, say);
  });
}

/** A worker that its watchdog brings back knows the shells of earlier verbs, and one that this verb started would not. */
async function giveWayToWatchdog(): Promise<void> {
  const deadline = performance.now() + REVIVAL_TIMEOUT_MS;
  while (performance.now() < deadline && (await runningWatchdog()) && !(await runningWorker())) await delay(POLL_MS);
}

/** A server with no worker never exits. So should this verb be killed half way, a watchdog finishes the start. */
async function startBoth(message: VerbMessage, say: (text: string) => void): Promise<Target> {
  const memory = { messages: [message], restarts: 0, needsServer: true };
  await ensureHome();
  const watchdog = await startWatchdog(memory);
  try {
    const target = await ensureTarget(say);
    await spawnWorker(memory);
    return target;
  } finally {
    await stopWatchdog(watchdog.process);
  }
}

export async function stopRunning(): Promise<void> {
  await withLifeCycleLock(async () => {
    await stopWorker();
    await stopServer();
  });
}

export async function runningWorker(): Promise<KnownProcess | undefined> {
  const known = await readStored(homePath("worker.json"), KnownProcess).catch(() => undefined);
  return known && (await isRunning(known)) ? known : (await askWorker())?.process;
}

export async function recordWorker(known: KnownProcess): Promise<void> {
  await writeStored(homePath("worker.json"), known);
}

/** The caller holds the life-cycle lock, without which no watchdog acts. */
export async function stopWorker(): Promise<void> {
  const known = await runningWorker();
  if (known) await endProcess(known, STOP_GRACE_MS);
  await stopWatchdog();
}

/** The caller holds the life-cycle lock, and has seen to it that no worker is running. */
async function spawnWorker(memory: WorkerMemory): Promise<void> {
  const log = await freshOutputFile("worker");
  const options = { cwd: homePath(), env: { ...process.env, ABCD_HOME: homePath() }, log };
  const started = await startRecorded([...workerCommand(), "--background"], options, recordWorker);
  started.input.end(updateLine(memory));
  const deadline = performance.now() + START_TIMEOUT_MS;
  while (performance.now() < deadline && (await isRunning(started.process))) {
    if (await askWorker()) return;
    await delay(POLL_MS);
  }
  await endProcess(started.process, STOP_GRACE_MS);
  throw refusal("start-failed", { process: "worker", log }, await logTail(log));
}

/** One for each restart in a row: the pause after it, should it fail. A full disk may have room again by then. */
const PAUSES_MS = [5_000, 30_000, 120_000, 600_000, 0];

/** What a watchdog does once its owner has died: starts a worker, and the server if that is gone too. */
export async function reviveWorker(
  watchdogPid: number,
  memory: WorkerMemory,
  say: (text: string) => void,
): Promise<void> {
  const isInCharge = async (): Promise<boolean> => (await lastWatchdog())?.pid === watchdogPid;
  for (const [index, pauseMs] of [...PAUSES_MS.entries()].slice(memory.restarts)) {
    // Asked before the lock too, since taking that would make a removed home again.
    if (!(await isInCharge())) return;
    try {
      return await withLifeCycleLock(async () => {
        if (!(await isInCharge()) || (await runningWorker())) return;
        if (memory.needsServer && !(await hasServer())) return forgetWatchdog();
        await ensureTarget(say);
        await spawnWorker({ ...memory, restarts: index + 1 });
      });
    } catch (error) {
      say(fullReason(error).message);
      if (await isInCharge()) await delay(pauseMs);
    }
  }
  say(`The worker has been restarted ${PAUSES_MS.length} times in a row. It stays down until the next command.`);
}

/** One that is still starting counts. */
async function hasServer(): Promise<boolean> {
  const last = await lastServer();
  return externalTarget() !== undefined || (last !== undefined && (await isRunning(last.process)));
}
