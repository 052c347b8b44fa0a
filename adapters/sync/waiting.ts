import { existsSync } from "node:fs";
import { rm, stat } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { utcSeconds } from "../../domain/text.ts";
import { localPath, openCheckout } from "../git/checkout.ts";
import { homePath } from "../home/home.ts";
import { readStored, writeStored } from "../system/files.ts";
import { CHECKLIST_FILE } from "../working-copy/checklist.ts";
import { noteWorkingCopy, readLastSync, readSyncSettings, syncPath } from "./settings.ts";

// A file that is edited every day is always new, so the time since which it has waited for a push is kept apart from it.

function waitingFile(originKey: string): string {
  return syncPath(originKey, "waiting.json");
}

async function readWaiting(originKey: string): Promise<Record<string, string>> {
  return (await readStored(waitingFile(originKey), z.record(z.string(), z.string())).catch(() => undefined)) ?? {};
}

function earlier(time: string, other = time): string {
  return other < time ? other : time;
}

/** Since when each of these has waited. */
export async function waitingSince(
  originKey: string,
  changes: readonly { readonly file: string; readonly changedAt: string }[],
): Promise<string[]> {
  const seen = await readWaiting(originKey);
  const since = Object.fromEntries(changes.map(({ file, changedAt }) => [file, earlier(changedAt, seen[file])]));
  if (!isDeepStrictEqual(seen, since)) await writeStored(waitingFile(originKey), since).catch(() => {});
  return Object.values(since);
}

/** Call it before a checklist is written, while the file still shows when it was last changed. */
export async function beforeEdit(root: string): Promise<void> {
  if (!existsSync(homePath("sync"))) return;
  await noteWorkingCopy(root);
  const [{ originKey }, file] = [await openCheckout(root), localPath(root, CHECKLIST_FILE)];
  if (!existsSync(file) || !(await readSyncSettings(originKey))) return;
  const [last, { mtime }] = await Promise.all([readLastSync(originKey), stat(file)]);
  if (mtime <= new Date(last?.succeededAt ?? 0)) return;
  const seen = await readWaiting(originKey);
  await writeStored(waitingFile(originKey), { ...seen, [file]: earlier(utcSeconds(mtime), seen[file]) });
}

export async function forgetWaiting(originKey: string): Promise<void> {
  await rm(waitingFile(originKey), { force: true });
}
