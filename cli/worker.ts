import { knowProcess } from "../activities/system/processes.ts";
import { refusal } from "../domain/refusal.ts";
import { currentTarget, ensureTarget, recordWorker, stopWorker } from "../workers/life-cycle.ts";
import { withLifeCycleLock } from "../workers/server/state.ts";
import type { Target } from "../workers/target.ts";
import { type RunningWorker, startWorker } from "../workers/worker.ts";
import { note, type Outcome, present } from "./output.ts";

const IDLE_AFTER_MS = 15 * 60_000;

export async function run({ background, json }: { background?: true; json?: true }): Promise<Outcome> {
  const worker = background ? await startInBackground() : await withLifeCycleLock(takeOver);
  await worker.ended;
  present({ json: { workerPid: process.pid }, text: "The worker has stopped." }, json === true);
  // Temporal's native runtime keeps threads alive after its workers have gone.
  process.exit();
}

/** The verb that started this process holds the life-cycle lock, and has started the server. */
async function startInBackground(): Promise<RunningWorker> {
  const target: Target | undefined = await currentTarget();
  if (!target) throw refusal("temporal-unreachable", { address: "this machine" });
  return startWorker(target, IDLE_AFTER_MS);
}

async function takeOver(): Promise<RunningWorker> {
  const target = await ensureTarget(note);
  await stopWorker();
  await recordWorker(await knowProcess(process.pid));
  const worker = await startWorker(target, Infinity);
  note(`The worker is serving Temporal at ${target.address}. Ctrl-C stops it, and hand-offs wait for the next one.`);
  return worker;
}
