import { mkdir, rmdir, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { hasCode, ifMissing } from "./files.ts";
import { cancelSignal } from "./scope.ts";

const STALE_MS = 10_000;
const LONGEST_WAIT_MS = 10 * 60_000;
const RETRY_MS = 40;

/** Runs `work` while no other process, and no other caller in this one, holds `<path>.lock`. */
export async function withLock<Result>(
  path: string,
  work: () => Promise<Result>,
  longestWaitMs = LONGEST_WAIT_MS,
): Promise<Result> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const release = await acquire(path, longestWaitMs);
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}

export function isLocked(path: string): Promise<boolean> {
  return lockfile.check(path, { realpath: false, stale: STALE_MS });
}

// The library's own retries cannot be cancelled, and would also retry a full disk.
async function acquire(path: string, longestWaitMs: number): Promise<() => Promise<void>> {
  const breakIfDead = deadLockBreaker(`${path}.lock`);
  for (let waitedMs = 0; ; waitedMs += RETRY_MS) {
    try {
      // A laptop that sleeps makes its own lock look stale, for which the default would crash the process.
      return await lockfile.lock(path, { realpath: false, stale: STALE_MS, onCompromised: () => {} });
    } catch (error) {
      if (!hasCode(error, "ELOCKED") || waitedMs >= longestWaitMs) throw error;
    }
    await breakIfDead();
    await delay(RETRY_MS, undefined, { signal: cancelSignal() });
  }
}

/**
 * The library goes by a lock's age, and one from before the clock was set back has none. Its holder may yet be alive,
 * and then touches it every few seconds. So it counts as dead once it has been seen untouched for as long as any other.
 */
function deadLockBreaker(lock: string): () => Promise<void> {
  let seen: { touchedMs: number; at: number } | undefined;
  return async () => {
    const touchedMs = (await stat(lock).catch(ifMissing))?.mtimeMs;
    if (touchedMs === undefined || touchedMs <= Date.now()) return;
    if (touchedMs !== seen?.touchedMs) seen = { touchedMs, at: performance.now() };
    else if (performance.now() - seen.at > STALE_MS) await rmdir(lock).catch(ifMissing);
  };
}
