import { stat } from "node:fs/promises";
import { type Checkout, openCheckout } from "../../adapters/git/checkout.ts";
import { requestsFor } from "../../adapters/home/requests.ts";
import { cloneOf, lastPushOf } from "../../adapters/sync/repository.ts";
import { noteWorkingCopy, readLastSync, readSyncSettings, type SyncSettings } from "../../adapters/sync/settings.ts";
import { recordFile, survey } from "../../adapters/sync/survey.ts";
import { waitingSince } from "../../adapters/sync/waiting.ts";
import { ifMissing } from "../../adapters/system/files.ts";
import { withoutCredentials } from "../../domain/origin.ts";
import { fullReason, type Reason } from "../../domain/refusal.ts";
import {
  type HeldFile,
  SEE_SYNC_STATUS,
  type SyncFacts,
  type SyncStatus,
  statusOf,
  whyStuck,
} from "../../domain/sync.ts";
import { utcSeconds } from "../../domain/text.ts";
import { ui } from "../ui.ts";

/** The public shape of `sync` and `sync status`. */
export interface SyncReport {
  readonly status: SyncStatus;
  readonly held: readonly HeldFile[];
  readonly lastPushAt: string | null;
  /** Null while sync is off. */
  readonly remote: string | null;
  /** Since when the oldest change has waited to be pushed. */
  readonly waitingSince: string | null;
  readonly skipped: readonly string[];
  readonly reason: Reason | null;
}

const OFF: SyncReport = {
  status: "idle",
  held: [],
  lastPushAt: null,
  remote: null,
  waitingSince: null,
  skipped: [],
  reason: null,
};

export async function readSyncStatus(checkout: Checkout): Promise<SyncReport> {
  const settings = await readSyncSettings(checkout.originKey);
  if (!settings) return OFF;
  const facts = await readFacts(checkout, settings).catch(
    (error: unknown): SyncFacts => ({
      failure: { status: "error", reason: fullReason(error) },
      held: [],
      waitingSince: [],
      lastPushAt: null,
    }),
  );
  return {
    status: statusOf(facts),
    held: facts.held,
    lastPushAt: facts.lastPushAt,
    remote: withoutCredentials(settings.remote),
    waitingSince: facts.waitingSince.toSorted()[0] ?? null,
    skipped: settings.skipped,
    reason: facts.failure?.reason ?? null,
  };
}

/** The one sentence that other verbs show. Undefined while sync is off, or needs nobody. */
export async function whySyncIsStuck(checkout: Checkout): Promise<string | undefined> {
  try {
    const settings = await readSyncSettings(checkout.originKey);
    return settings && whyStuck(await readFacts(checkout, settings), new Date());
  } catch {
    return "The sync cannot read its own files.";
  }
}

/** For a command that refuses before it comes to the sync, as in a repository that uses only the checklist. */
export async function refuseAfterSyncNote(error: unknown): Promise<never> {
  const why = await openCheckout(process.cwd()).then(whySyncIsStuck, () => undefined);
  if (why) ui.note(`${why} ${SEE_SYNC_STATUS}`);
  throw error;
}

async function readFacts(checkout: Checkout, settings: SyncSettings): Promise<SyncFacts> {
  const { originKey } = checkout;
  await noteWorkingCopy(checkout.root).catch(() => {});
  const surveyed = await survey(checkout, settings);
  return {
    failure: (await readLastSync(originKey))?.failure,
    held: surveyed.held,
    waitingSince: [
      ...(await waitingSince(originKey, surveyed.changes)),
      ...(await unrecordedHandOffs(originKey, settings)),
    ],
    lastPushAt: await lastPushOf(cloneOf(originKey), surveyed.folder),
  };
}

/** Each sync that can read the hand-offs writes their record anew, so one that is younger has seen no such sync. */
async function unrecordedHandOffs(originKey: string, { skipped }: SyncSettings): Promise<string[]> {
  const file = recordFile(originKey);
  const recordedAt = (await stat(file).catch(ifMissing))?.mtime.toISOString() ?? "";
  const sent = skipped.includes(file) ? [] : await requestsFor("all", ["send"]);
  return sent.flatMap((each) =>
    each.originKey === originKey && each.createdAt > recordedAt ? [utcSeconds(new Date(each.createdAt))] : [],
  );
}
