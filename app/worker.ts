import { knowProcess } from "../adapters/system/processes.ts";
import { refusal } from "../domain/refusal.ts";
import type { Target } from "../workers/client/target.ts";
import {
  currentTarget,
  ensureTarget,
  recordWorker,
  reviveWorker,
  stopWorker,
} from "../workers/life-cycle/life-cycle.ts";
import { memoryIn, WATCHDOG_VARIABLE } from "../workers/life-cycle/watchdog.ts";
import { withLifeCycleLock } from "../workers/server/state.ts";
import { type RunningWorker, startWorker } from "../workers/worker/worker.ts";
import { ui } from "./ui.ts";

const IDLE_AFTER_MS = 15 * 60_000;

/** Where a watchdog has run this process, brings a worker back and gives true. `readInput` gives standard input. */
export async function actForWatchdog(readInput: () => Promise<string>): Promise<boolean> {
  const watchdogPid = process.env[WATCHDOG_VARIABLE];
  if (!watchdogPid) return false;
  delete process.env[WATCHDOG_VARIABLE];
  await reviveWorker(Number(watchdogPid), memoryIn(await readInput()), ui.note);
  return true;
}

/** Serves until the worker stops. */
export async function serve(isInBackground: boolean, readInput: () => Promise<string>): Promise<void> {
  await (await (isInBackground ? startInBackground(readInput) : withLifeCycleLock(takeOver))).ended;
}

/** Whoever started this process holds the life-cycle lock, and has started the server. */
async function startInBackground(readInput: () => Promise<string>): Promise<RunningWorker> {
  const target: Target | undefined = await currentTarget();
  if (!target) throw refusal("temporal-unreachable", { address: "this machine" });
  return startWorker(target, IDLE_AFTER_MS, memoryIn(await readInput()));
}

async function takeOver(): Promise<RunningWorker> {
  const target = await ensureTarget(ui.note);
  await stopWorker();
  await recordWorker(await knowProcess(process.pid));
  const worker = await startWorker(target, Infinity);
  ui.note(`The worker is serving Temporal at ${target.address}. Ctrl-C stops it, and hand-offs wait for the next one.`);
  return worker;
}
