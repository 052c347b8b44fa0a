import { isDeepStrictEqual } from "node:util";
import { maskText } from "../adapters/scan/text.ts";
import { noteWorkingCopy } from "../adapters/sync/settings.ts";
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
  await noteWorkingCopy(root).catch(() => {});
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
  await noteWorkingCopy(root).catch(() => {});
  return rewriteChecklist(root, ({ checklist = own.checklist }) =>
    newer ? carriedOn(newer.checklist.items, checklist?.items ?? []) : (checklist?.items ?? []),
  );
}
