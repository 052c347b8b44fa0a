import { setTimeout as delay } from "node:timers/promises";
import { homePath } from "../home/home.ts";
import { hasCode } from "../system/files.ts";
import { isLocked, withLock } from "../system/lock.ts";
import { cancelSignal, environment, inScope } from "../system/scope.ts";

// One run at a time on a computer, since tests share ports and caches. Whoever runs holds one lock. Gates take another
// first, by which a lesser run sees that it is in their way.

const running = (): string => homePath("preflight");
const wanted = (): string => homePath("preflight-wanted");

const LONGEST_QUEUE_MS = 24 * 60 * 60_000;
const LOOK_EVERY_MS = 200;
/** Longer than the gap between two items' gates. */
const QUIET_MS = 1_000;

export function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  return withLock(wanted(), () => withLock(running(), work, LONGEST_QUEUE_MS), LONGEST_QUEUE_MS);
}

/** Does `work` while no gate can start. Gives undefined, at once, if one is running. */
export async function unlessGatesRun<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
  return withLock(running(), work, 0).catch((error: unknown) => {
    if (hasCode(error, "ELOCKED")) return undefined;
    throw error;
  });
}

/** Does `work` when no gates want to run. If some do meanwhile, it is cancelled, and begun again after them. */
export async function whenGatesAreIdle<Result>(work: () => Promise<Result>): Promise<Result> {
  const outer = cancelSignal();
  for (;;) {
    for (let quietMs = 0; quietMs < QUIET_MS; quietMs = (await isLocked(wanted())) ? 0 : quietMs + LOOK_EVERY_MS)
      await delay(LOOK_EVERY_MS, undefined, { signal: outer });
    const givingWay = new AbortController();
    const look = setInterval(async () => {
      if (await isLocked(wanted()).catch(() => false)) givingWay.abort();
    }, LOOK_EVERY_MS);
    try {
      const signal = AbortSignal.any([givingWay.signal, ...(outer ? [outer] : [])]);
      return await inScope({ environment: environment(), signal }, () => withLock(running(), work, LONGEST_QUEUE_MS));
    } catch (error) {
      if (outer?.aborted || !givingWay.signal.aborted) throw error;
    } finally {
      clearInterval(look);
    }
  }
}
