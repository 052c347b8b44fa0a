import { readFile, stat } from "node:fs/promises";
import {
  CHECKLIST_MAX_BYTES,
  CHECKLIST_SCHEMA,
  type Checklist,
  type ChecklistEntry,
} from "../../domain/checklist/checklist.ts";
import { LOCAL_FOLDER } from "../../domain/paths.ts";
import { type Refusal, refusal } from "../../domain/refusal.ts";
import { localPath, writableLocalPath } from "../git/checkout.ts";
import { ifMissing, writePrivate } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { type CheckedChecklist, checkChecklist, TOO_LARGE } from "./checklist-scan.ts";
import { readSessionState, type SessionState } from "./session-state.ts";

export const CHECKLIST_FILE = "checklist.json";
const LAST_GOOD_FILE = "checklist.last-good.json";

/** With a `fault`, the checklist is the last good copy, or undefined where that fails too. */
export interface ChecklistReading {
  readonly checklist: Checklist | undefined;
  readonly fault?: Refusal;
}

/** Takes no lock, since each file is only ever replaced whole. */
export async function readChecklist(root: string): Promise<ChecklistReading> {
  const current = await checkFile(localPath(root, CHECKLIST_FILE));
  if (!current || current.is === "good") return { checklist: current?.checklist };
  const file = `${LOCAL_FOLDER}/${CHECKLIST_FILE}`;
  const copy = await checkFile(localPath(root, LAST_GOOD_FILE));
  if (copy?.is === "good")
    return { checklist: copy.checklist, fault: refusal("checklist-damaged", { file }, current.faults.join("\n")) };
  const faults = [...current.faults, ...(copy?.faults.map((fault) => `in ${LAST_GOOD_FILE}, ${fault}`) ?? [])];
  return { checklist: undefined, fault: refusal("checklist-unreadable", { file }, faults.join("\n")) };
}

async function checkFile(file: string): Promise<CheckedChecklist | undefined> {
  try {
    const stats = await stat(file).catch(ifMissing);
    if (!stats) return undefined;
    if (!stats.isFile()) return { is: "invalid", faults: ["it is not a regular file"] };
    return stats.size > CHECKLIST_MAX_BYTES ? TOO_LARGE : await checkChecklist(await readFile(file));
  } catch (error) {
    return { is: "invalid", faults: [`it cannot be read (${(error as NodeJS.ErrnoException).code})`] };
  }
}

/** `updated_by` for a write in this session. */
export function sessionWriterName({ item, attempt }: SessionState): string {
  return ["session", item, attempt].filter(Boolean).join("-");
}

/** The one way a checklist is written: locked, checked, and replaced whole. `draft` gives the new file's bytes. */
export async function writeChecklist(
  root: string,
  draft: () => Promise<Uint8Array>,
  updatedAt?: string,
): Promise<Checklist> {
  const file = await writableLocalPath(root, CHECKLIST_FILE);
  const session = await readSessionState(root);
  return withLock(file, async () => {
    const checked = await checkChecklist(await draft(), {
      schema: CHECKLIST_SCHEMA,
      updated_at: updatedAt ?? new Date().toISOString(),
      updated_by: session ? sessionWriterName(session) : "abcd",
    });
    // Trimming and lower-casing change the text, and what is stored must pass the check that a read makes.
    const text = `${JSON.stringify(requireGood(checked), null, 2)}\n`;
    const checklist = requireGood(await checkChecklist(Buffer.from(text)));
    await writePrivate(file, text);
    await writePrivate(localPath(root, LAST_GOOD_FILE), text);
    return checklist;
  });
}

/** Writes the items that `change` makes of the checklist as it is under the lock. */
export async function rewriteChecklist(
  root: string,
  change: (reading: ChecklistReading) => readonly unknown[],
  updatedAt?: string,
): Promise<Checklist> {
  return writeChecklist(
    root,
    async () => Buffer.from(JSON.stringify({ items: change(await readChecklist(root)) })),
    updatedAt,
  );
}

/** Refuses while the file is damaged, since going on from the last good copy would lose whatever was edited by hand. */
export async function changeChecklist(
  root: string,
  change: (entries: readonly ChecklistEntry[]) => readonly unknown[],
): Promise<Checklist> {
  return rewriteChecklist(root, ({ checklist, fault }) => {
    if (fault) throw fault;
    return change(checklist?.items ?? []);
  });
}

function requireGood(checked: CheckedChecklist): Checklist {
  if (checked.is === "good") return checked.checklist;
  throw refusal(checked.is === "finding" ? "checklist-finding" : "checklist-invalid", {}, checked.faults.join("\n"));
}
