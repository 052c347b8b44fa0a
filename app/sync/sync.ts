import type { Checkout } from "../../adapters/git/checkout.ts";
import { homeId } from "../../adapters/home/home.ts";
import { scanBytes, scanText } from "../../adapters/scan/text.ts";
import { parseClean, shortRoots } from "../../adapters/sync/pulled.ts";
import { cloneOf, commitAndPush, prepareClone, pull, readPulled, stage } from "../../adapters/sync/repository.ts";
import {
  readLastSync,
  type SyncSettings,
  withSyncLock,
  writeLastSync,
  writeSyncSettings,
} from "../../adapters/sync/settings.ts";
import { recordFile, type Survey, survey } from "../../adapters/sync/survey.ts";
import { forgetWaiting } from "../../adapters/sync/waiting.ts";
import { readStored, writeStored } from "../../adapters/system/files.ts";
import { withoutCredentials } from "../../domain/origin.ts";
import { fullReason, isRefusal, refusal } from "../../domain/refusal.ts";
import type { CountedAttempt } from "../../domain/stats.ts";
import { HAND_OFFS_NAME, HandOffRecord, parseSyncedPath, type SyncFailure } from "../../domain/sync.ts";
import { askWorker } from "../../workers/control-socket.ts";
import { readAttempts } from "../stats.ts";
import { ui } from "../ui.ts";
import { requireNotPublic, requireSettings } from "./set-up.ts";

/** Each round that is lost to another machine is one that the other has won. */
const MOST_ROUNDS = 10;

/** Pulls, and pushes what is clean. How it went is left for `readSyncStatus`. */
export async function sync(checkout: Checkout): Promise<void> {
  const { originKey, root } = checkout;
  await requireSettings(originKey);
  await withSyncLock(originKey, async () => {
    const settings = await requireSettings(originKey);
    const startedAt = new Date().toISOString();
    const failure = await exchange(checkout, settings).then(() => undefined, failureOf);
    const succeededAt = failure ? (await readLastSync(originKey))?.succeededAt : startedAt;
    await writeLastSync(originKey, { startedAt, succeededAt, failure });
  });
  // The worker's own syncs then have this shell's logins.
  await askWorker({ keys: [root], environment: process.env });
}

function failureOf(error: unknown): SyncFailure {
  const isRemotes = isRefusal(error, "sync-unreachable", "sync-push-failed", "sync-to-public");
  return {
    status: isRefusal(error, "sync-blocked") ? "blocked" : isRemotes ? "push-failed" : "error",
    reason: fullReason(error),
  };
}

async function exchange(checkout: Checkout, settings: SyncSettings): Promise<void> {
  const { originKey } = checkout;
  const [clone, { remote }] = [cloneOf(originKey), settings];
  await prepareClone(clone);
  let tip = await pull(clone, remote);
  await recordHandOffs(checkout).catch((error: unknown) =>
    ui.note(`The record of hand-offs stays as it was. ${fullReason(error).message}`),
  );
  for (let round = 1; ; round++) {
    const surveyed = await survey(checkout, settings);
    await writeSyncSettings(originKey, { ...settings, roots: [...surveyed.roots] });
    if (surveyed.changes.length === 0) break;
    // It was private when it was named. A forge that cannot be asked today does not stop the sync.
    if (round === 1)
      await requireNotPublic(settings).catch((error: unknown) => {
        if (!isRefusal(error) || isRefusal(error, "sync-to-public")) throw error;
      });
    const texts = new Map(surveyed.changes.flatMap((change) => [...change.texts]));
    await requireCleanStage(await stage(clone, tip, texts), surveyed);
    const complaint = await commitAndPush(clone, remote, tip);
    if (complaint === undefined) break;
    const before = tip;
    tip = await pull(clone, remote);
    // Another machine may hold the branch's lock, and not have moved it yet.
    if ((tip === before && round > 1) || round === MOST_ROUNDS)
      throw refusal("sync-push-failed", { remote: withoutCredentials(remote) }, complaint);
  }
  await forgetWaiting(originKey);
}

/** The second scan. It reads what git would commit, and not what abcd meant to stage. */
async function requireCleanStage(
  staged: Awaited<ReturnType<typeof stage>>,
  { folder, changes, embargo }: Survey,
): Promise<void> {
  const faults: string[] = [];
  for (const { path, bytes } of staged) {
    const file = changes.find(({ texts }) => texts.has(path))?.file;
    if (!file || !parseSyncedPath(path) || !path.startsWith(`${folder}/`))
      faults.push("a file that is not on the allowlist");
    else {
      const rules = bytes
        ? [...(await scanBytes(bytes, "", embargo)), ...(await scanText(path, "", embargo))].map(({ rule }) => rule)
        : ["unreadable"];
      faults.push(...rules.map((rule) => `${file}: ${rule}`));
    }
  }
  if (faults.length > 0) throw refusal("sync-blocked", {}, [...new Set(faults)].join("\n"));
}

/** Adds to the record, which outlives what Temporal keeps. */
async function recordHandOffs(checkout: Checkout): Promise<void> {
  const { root, originKey } = checkout;
  const [file, path] = [recordFile(originKey), `${originKey}/${await homeId()}/${HAND_OFFS_NAME}`];
  const [pushed] = await readPulled(cloneOf(originKey), (each) => each === path);
  const earlier =
    (await readStored(file, HandOffRecord).catch(() => undefined)) ?? (await parseClean(pushed?.bytes, HandOffRecord));
  const attempts = new Map<string, CountedAttempt>(earlier?.attempts.map((attempt) => [attempt.id, attempt]));
  const { all, finished, unknown, hasSent } = await readAttempts(checkout);
  for (const attempt of all) {
    const known = attempts.get(attempt.id);
    if (finished.has(attempt.id) || unknown.has(attempt.id))
      attempts.set(attempt.id, known && unknown.has(attempt.id) ? { ...known, fate: attempt.fate } : attempt);
  }
  if (hasSent || earlier) await writeStored(file, { roots: await shortRoots(root), attempts: [...attempts.values()] });
}
