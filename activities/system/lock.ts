import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import lockfile from "proper-lockfile";

const STALE_MS = 10_000;
const LONGEST_WAIT_MS = 10 * 60_000;
const RETRY_MS = 100;

/** Runs `work` while no other process, and no other caller in this one, holds `<path>.lock`. */
export async function withLock<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const release = await lockfile.lock(path, {
    realpath: false,
    stale: STALE_MS,
    retries: { retries: LONGEST_WAIT_MS / RETRY_MS, factor: 1, minTimeout: RETRY_MS / 2, randomize: true },
    // A laptop that sleeps makes its own lock look stale. The default would crash the process for that.
    onCompromised: () => {},
  });
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}
