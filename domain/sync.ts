import * as z from "zod";
import { StoredReason } from "./hand-off/progress.ts";
import { CountedAttempt } from "./stats.ts";
import { oneLine, pluralise } from "./text.ts";

export const SYNC_BRANCH = "abcd-sync";
export const CHECKLIST_NAME = "checklist.json";
export const SOURCE_NAME = "source.json";
export const HAND_OFFS_NAME = "hand-offs.json";
export const DAY_MS = 24 * 60 * 60 * 1000;

const KEY = "[0-9a-f]{12}";
/** The allowlist. Below `<repository>/<machine>/` are the record of hand-offs, and a folder for each checkout. */
const SYNCED_PATH = new RegExp(`^(${KEY})/(${KEY})/(?:(${KEY})/(?:checklist|source)|hand-offs)\\.json$`);

/** Undefined for a path that is not on the allowlist. */
export function parseSyncedPath(path: string): { project: string; machine: string; copy?: string } | undefined {
  const [, project, machine, copy] = SYNCED_PATH.exec(path) ?? [];
  return project && machine ? { project, machine, copy } : undefined;
}

const Label = z.string().transform((text) => oneLine(text, 100));
/** Its first commits tell one repository from another where two machines spell origin's URL differently. */
const Roots = z.array(z.string().regex(new RegExp(`^${KEY}$`)));

/** Says where a checklist came from, and travels only with it. */
export const Source = z.object({ roots: Roots, machine: Label, folder: Label });
export type Source = z.infer<typeof Source>;

export const HandOffRecord = z.object({ roots: Roots, attempts: z.array(CountedAttempt) });
export type HandOffRecord = z.infer<typeof HandOffRecord>;

/** How the last sync failed. */
export const SyncFailure = z.object({ status: z.enum(["blocked", "push-failed", "error"]), reason: StoredReason });
export type SyncFailure = z.infer<typeof SyncFailure>;

export interface HeldFile {
  /** On this computer. */
  readonly path: string;
  readonly rule: string;
}

export interface SyncFacts {
  readonly failure: SyncFailure | undefined;
  readonly held: readonly HeldFile[];
  /** Since when each thing that could go has not. A held file is not among them. */
  readonly waitingSince: readonly string[];
  readonly lastPushAt: string | null;
}

export type SyncStatus = "ok" | "idle" | "held" | SyncFailure["status"];

/** `ok` says that all is pushed. With nothing wrong, anything short of that is `idle`. */
export function statusOf({ failure, held, waitingSince, lastPushAt }: SyncFacts): SyncStatus {
  if (failure) return failure.status;
  if (held.length > 0) return "held";
  return lastPushAt && waitingSince.length === 0 ? "ok" : "idle";
}

/** One sentence, for a sync that needs the person. */
export function whyStuck({ failure, held, waitingSince }: SyncFacts, now: Date): string | undefined {
  const [oldest] = waitingSince.toSorted();
  const problems = [
    failure?.status === "blocked" && "is blocked by the scanner",
    held.length > 0 && `holds back ${pluralise(held.length, "file")}`,
    oldest && now.getTime() - Date.parse(oldest) >= DAY_MS && `has not pushed changes that have waited since ${oldest}`,
  ].filter(Boolean);
  return problems.length > 0 ? `The sync ${problems.join(", and ")}.` : undefined;
}

export const SEE_SYNC_STATUS = "Run `abcd sync status`.";

const RETRY_MS = 15 * 60_000;

/** For the worker: after a change, once a day, and sooner after a failure. A time in the future is a clock that was wrong. */
export function isSyncDue(
  last: { startedAt: string; failure?: SyncFailure } | undefined,
  changedAt: readonly (Date | undefined)[],
  now: Date,
): boolean {
  const startedAt = new Date(last?.startedAt ?? 0);
  if (changedAt.some((time) => time && time >= startedAt && time <= now)) return true;
  return Math.abs(now.getTime() - startedAt.getTime()) >= (last?.failure ? RETRY_MS : DAY_MS);
}
