import { text } from "node:stream/consumers";
import { knowProcess } from "../activities/system/processes.ts";
import { refusal } from "../domain/refusal.ts";
import { currentTarget, ensureTarget, recordWorker, stopWorker } from "../workers/life-cycle.ts";
import { reviveWorker } from "../workers/revival.ts";
import { withLifeCycleLock } from "../workers/server/state.ts";
import type { Target } from "../workers/target.ts";
import { type Memory, memoryIn, WATCHDOG_VARIABLE } from "../workers/watchdog.ts";
import { type RunningWorker, startWorker } from "../workers/worker.ts";
import { note, type Outcome, present, presentFailure } from "./output.ts";

const IDLE_AFTER_MS = 15 * 60_000;

export async function run({ background, json }: { background?: true; json?: true }): Promise<Outcome> {
  const watchdogPid = background && process.env[WATCHDOG_VARIABLE];
  if (watchdogPid) {
    delete process.env[WATCHDOG_VARIABLE];
    await reviveWorker(Number(watchdogPid), await readMemory(), note);
    return { json: null, text: "" };
  }
  try {
    const worker = background ? await startInBackground() : await withLifeCycleLock(takeOver);
    await worker.ended;
    present({ json: { workerPid: process.pid }, text: "The worker has stopped." }, json === true);
  } catch (error) {
    presentFailure(error, json === true);
  }
  // Temporal's native runtime keeps threads alive after its workers have gone, and a worker that lingers is not replaced.
  process.exit();
}

async function readMemory(): Promise<Memory> {
  return memoryIn(process.stdin.isTTY ? "" : await text(process.stdin));
}

/** Whoever started this process holds the life-cycle lock, and has started the server. */
async function startInBackground(): Promise<RunningWorker> {
  const target: Target | undefined = await currentTarget();
  if (!target) throw refusal("temporal-unreachable", { address: "this machine" });
  return startWorker(target, IDLE_AFTER_MS, await readMemory());
}

async function takeOver(): Promise<RunningWorker> {
  const target = await ensureTarget(note);
  await stopWorker();
  await recordWorker(await knowProcess(process.pid));
  const worker = await startWorker(target, Infinity);
  note(`The worker is serving Temporal at ${target.address}. Ctrl-C stops it, and hand-offs wait for the next one.`);
  return worker;
}
