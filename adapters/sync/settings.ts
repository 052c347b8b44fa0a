import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import * as z from "zod";
import { SyncFailure } from "../../domain/sync.ts";
import { homePath } from "../home/home.ts";
import { namesIn, readStored, readText, writePrivate, writeStored } from "../system/files.ts";
import { withLock } from "../system/lock.ts";

// The home keeps a folder for each repository that is synced: `sync/<origin's key>/`.

const SyncSettings = z.object({
  /** It may hold a login: never print it as it is. */
  remote: z.string(),
  /** The kind of forge that the person named, if that applies to the remote. */
  forge: z.string().optional(),
  /** The checkouts that the last sync saw. */
  roots: z.array(z.string()),
  skipped: z.array(z.string()),
});
export type SyncSettings = z.infer<typeof SyncSettings>;

/** What the last sync said of itself. */
const LastSync = z.object({
  startedAt: z.string(),
  succeededAt: z.string().optional(),
  failure: SyncFailure.optional(),
});
export type LastSync = z.infer<typeof LastSync>;

export function syncPath(originKey: string, ...parts: string[]): string {
  return homePath("sync", originKey, ...parts);
}

/** Whoever changes the settings or the clone holds it. */
export function withSyncLock<Result>(
  originKey: string,
  work: () => Promise<Result>,
  longestWaitMs?: number,
): Promise<Result> {
  return withLock(syncPath(originKey), work, longestWaitMs);
}

/** Undefined while sync is off. */
export function readSyncSettings(originKey: string): Promise<SyncSettings | undefined> {
  return readStored(syncPath(originKey, "settings.json"), SyncSettings);
}

export function writeSyncSettings(originKey: string, settings: SyncSettings): Promise<void> {
  return writeStored(syncPath(originKey, "settings.json"), settings);
}

export async function turnSyncOff(originKey: string): Promise<void> {
  await rm(syncPath(originKey, "settings.json"), { force: true });
  await rm(syncPath(originKey), { recursive: true, force: true });
}

export function readLastSync(originKey: string): Promise<LastSync | undefined> {
  return readStored(syncPath(originKey, "last.json"), LastSync).catch(() => undefined);
}

export function writeLastSync(originKey: string, last: LastSync): Promise<void> {
  return writeStored(syncPath(originKey, "last.json"), last);
}

/** The keys of the repositories that are synced. */
export async function syncedOrigins(): Promise<string[]> {
  return (await namesIn(homePath("sync"))).filter((key) => existsSync(syncPath(key, "settings.json")));
}

/** Names a checkout in the sync repository, where its path would give the person's home away. */
export function copyId(root: string): string {
  return createHash("sha256").update(root).digest("hex").slice(0, 12);
}

export const NOTED_COPIES = "sync-copies";

/** The home would otherwise not know of a clone in which only the checklist is used. */
export async function noteWorkingCopy(root: string): Promise<void> {
  const file = homePath(NOTED_COPIES, copyId(root));
  if (existsSync(homePath("sync")) && !existsSync(file)) await writePrivate(file, root);
}

export async function notedWorkingCopies(): Promise<string[]> {
  const names = await namesIn(homePath(NOTED_COPIES));
  return (await Promise.all(names.map((name) => readText(homePath(NOTED_COPIES, name))))).flatMap((root) => root || []);
}
