import { readFile } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";
import { ensureHome, homePath } from "../activities/home/home.ts";
import { readStored, writeStored } from "../activities/system/files.ts";
import { builtFile } from "../activities/system/installation.ts";
import { logTail } from "../activities/system/log-tail.ts";
import { endProcess, isRunning, KnownProcess, recordOrEnd, startDetached } from "../activities/system/processes.ts";
import { refusal } from "../domain/refusal.ts";
import { requirePrepared } from "./calls.ts";
import { embeddedTarget } from "./connection.ts";
import { type Greeting, greetWorker, type WorkerIdentity } from "./control.ts";
import { freshOutputFile } from "./output-file.ts";
import { ensureServer, stopServer } from "./server/embedded.ts";
import { runningServer, withLifeCycleLock } from "./server/state.ts";
import { externalTarget, type Target } from "./target.ts";
import { workerCommand } from "./worker-command.ts";

const START_TIMEOUT_MS = 90_000;
const POLL_MS = 50;
/** Longer than the worker gives its activities to wind up. */
const STOP_GRACE_MS = 15_000;

/** A verb insists on its own build only once, or a `wait` from before an upgrade would bring the old worker back. */
let hasBeenServed = false;

export async function buildId(): Promise<string> {
  return readFile(builtFile("build-id"), "utf8");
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
  if (external) await requirePrepared(external);
  return external ?? embeddedTarget(await ensureServer(say));
}

/**
 * Sees to it that a server and a worker of this build are running, and gives the worker this process's environment
 * for the checkouts and requests that `keys` names.
 */
export async function ensureRunning(keys: readonly string[], say: (text: string) => void): Promise<Target> {
  const greeting = { keys: [...keys], environment: process.env };
  const target = await ensureServing(greeting, hasBeenServed ? undefined : await buildId(), say);
  hasBeenServed = true;
  return target;
}

/** With no `build`, a worker of any build will do. */
async function ensureServing(
  greeting: Greeting,
  build: string | undefined,
  say: (text: string) => void,
): Promise<Target> {
  const serves = (target: Target, worker: WorkerIdentity | undefined): boolean =>
    worker?.target === nameOf(target) && worker.build === (build ?? worker.build);
  const current = await currentTarget();
  if (current && serves(current, await greetWorker(greeting))) return current;
  return withLifeCycleLock(async () => {
    const target = await ensureTarget(say);
    if (!serves(target, await greetWorker(greeting))) await replaceWorker(greeting);
    return target;
  });
}

export async function stopRunning(): Promise<void> {
  await withLifeCycleLock(async () => {
    await stopWorker();
    await stopServer();
  });
}

export async function runningWorker(): Promise<KnownProcess | undefined> {
  const known = await readStored(homePath("worker.json"), KnownProcess).catch(() => undefined);
  return known && (await isRunning(known)) ? known : (await greetWorker())?.process;
}

export async function recordWorker(known: KnownProcess): Promise<void> {
  await writeStored(homePath("worker.json"), known);
}

export async function stopWorker(): Promise<void> {
  const known = await runningWorker();
  if (known) await endProcess(known, STOP_GRACE_MS);
}

async function replaceWorker(greeting: Greeting): Promise<void> {
  await stopWorker();
  const log = await freshOutputFile("worker");
  const command = [...workerCommand(), "--background"];
  const started = await startDetached(command, {
    cwd: homePath(),
    env: { ...process.env, ABCD_HOME: homePath() },
    log,
  });
  await recordOrEnd(started.process, () => recordWorker(started.process));
  const deadline = performance.now() + START_TIMEOUT_MS;
  while (performance.now() < deadline && (await isRunning(started.process))) {
    if (await greetWorker(greeting)) return;
    await delay(POLL_MS);
  }
  await stopWorker();
  throw refusal("start-failed", { process: "worker", log }, await logTail(log));
}
