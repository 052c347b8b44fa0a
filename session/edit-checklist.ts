import { isDeepStrictEqual } from "node:util";
import { maskText } from "../adapters/scan/text.ts";
import { beforeEdit } from "../adapters/sync/waiting.ts";
import {
  type ChecklistReading,
  changeChecklist,
  readChecklist,
  rewriteChecklist,
  writeChecklist,
} from "../adapters/working-copy/checklist.ts";
import type { Checklist, ChecklistEntry } from "../domain/checklist/checklist.ts";
import { carriedOn } from "../domain/checklist/same-task.ts";
import { asRefusal, ifRefused, Refusal } from "../domain/refusal.ts";
import { type FoundChecklist, findNewerChecklist } from "./find-checklist.ts";
import { openWorkingCopy } from "./machine/drop-root.ts";

// What the checklist's verbs do, for an agent and a person alike.

export async function readOwnChecklist(): Promise<ChecklistReading> {
  return readChecklist(await openWorkingCopy());
}

async function openForWriting(): Promise<string> {
  const root = await openWorkingCopy();
  await beforeEdit(root).catch(() => {});
  return root;
}

export async function editChecklist(
  change: (entries: readonly ChecklistEntry[]) => readonly unknown[],
): Promise<Checklist> {
  return changeChecklist(await openForWriting(), change);
}

export async function replaceChecklist(read: () => Promise<Uint8Array>): Promise<Checklist> {
  // Read before root is dropped: an agent's editing tool may have made the file as root.
  const bytes = await read().catch(async (error: unknown) => {
    // The checklist's own text, given in place of its file's name, is not repeated with a credential in it.
    const { reason } = asRefusal(error);
    throw new Refusal({ ...reason, message: await maskText(reason.message) });
  });
  return writeChecklist(await openForWriting(), async () => bytes);
}

interface RestorePlan {
  /** Undefined in a folder that only holds repositories, which is a fine place to ask from. */
  readonly root: string | undefined;
  readonly own: ChecklistReading;
  readonly newer: FoundChecklist | undefined;
  readonly notes: string[];
}

export async function planRestore(): Promise<RestorePlan> {
  const root = await openWorkingCopy().catch(ifRefused("no-repository"));
  const own: ChecklistReading = root ? await readChecklist(root) : { checklist: undefined };
  const { newer: found, notes } = await findNewerChecklist(process.cwd(), root, own.checklist);
  const newer = isDeepStrictEqual(found?.checklist.items, own.checklist?.items) ? undefined : found;
  if (own.fault && !own.checklist && !newer) throw own.fault;
  return { root, own, newer, notes };
}

export async function restoreChecklist(root: string, { own, newer }: RestorePlan): Promise<Checklist> {
  await beforeEdit(root).catch(() => {});
  const carried = (older: Checklist | undefined): readonly ChecklistEntry[] =>
    newer ? carriedOn(newer.checklist.items, older?.items ?? []) : (older?.items ?? []);
  // A plain copy keeps its date, or it would hide what the other machine has done since and not yet pushed.
  const isPlainCopy = newer?.machine && isDeepStrictEqual(carried(own.checklist), newer.checklist.items);
  return rewriteChecklist(
    root,
    ({ checklist = own.checklist }) => carried(checklist),
    isPlainCopy ? newer.checklist.updated_at : undefined,
  );
}
