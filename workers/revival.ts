import { setTimeout as delay } from "node:timers/promises";
import { isRunning } from "../activities/system/processes.ts";
import { asRefusal, withDetail } from "../domain/refusal.ts";
import { ensureTarget, runningWorker, spawnWorker } from "./life-cycle.ts";
import { lastServer, withLifeCycleLock } from "./server/state.ts";
import { externalTarget } from "./target.ts";
import { forgetWatchdog, lastWatchdog, type Memory } from "./watchdog.ts";

/** One for each restart in a row: the pause after it, should it fail. A full disk may have room again by then. */
const PAUSES_MS = [5_000, 30_000, 120_000, 600_000, 0];

/** What a watchdog does once its owner has died: starts a worker, and the server if that is gone too. */
export async function reviveWorker(watchdogPid: number, memory: Memory, say: (text: string) => void): Promise<void> {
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
      const { reason, detail } = asRefusal(error);
      say(withDetail(reason, detail).message);
      if (await isInCharge()) await delay(pauseMs);
    }
  }
  say(`The worker has been restarted ${PAUSES_MS.length} times in a row. It stays down until the next verb.`);
}

/** One that is still starting counts. */
async function hasServer(): Promise<boolean> {
  const last = await lastServer();
  return externalTarget() !== undefined || (last !== undefined && (await isRunning(last.process)));
}
