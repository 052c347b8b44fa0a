import { randomInt } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { writeFile as replaceFile } from "atomically";
import type { ItemId } from "../../../domain/ids.ts";
import { filesOf, idKey, isOpen, type RecordLocation, requireItem } from "../../../domain/ledger/catalog.ts";
import { type Capture, type NewRecord, newIntent, newIssue, recordNumber } from "../../../domain/ledger/compose.ts";
import { planResolution, type Resolution, withEdits } from "../../../domain/ledger/edit.ts";
import { MAX_RECORD_BYTES, parseRecord } from "../../../domain/ledger/record.ts";
import { refusal } from "../../../domain/refusal.ts";
import { workingTree } from "../../git/tree.ts";
import { type Ledger, openLedger, openSpecsOf, readRecordText } from "./ledger.ts";

/** Writes a new open issue, or a draft intent, into the working tree. */
export async function captureRecord(root: string, kind: "issue" | "intent", capture: Capture): Promise<NewRecord> {
  const { catalog } = await openLedger(workingTree(root));
  for (const blocker of capture.blockedBy) requireItem(catalog, blocker);
  const record = (kind === "issue" ? newIssue : newIntent)(recordNumber(new Date(), randomInt(10_000)), capture);
  if (filesOf(catalog, record.id).length > 0) return captureRecord(root, kind, capture);
  if (Buffer.byteLength(record.text) > MAX_RECORD_BYTES)
    throw refusal("usage", { problem: "The text is too long: a record holds at most 1 MiB.", verb: "capture" });
  await writeRecord(record.path, async () => {
    await mkdir(dirname(join(root, record.path)), { recursive: true });
    await writeFile(join(root, record.path), record.text, { flag: "wx" });
  });
  return record;
}

export interface Resolved {
  readonly id: ItemId;
  readonly state: string;
  readonly path: string;
  /** False when the record was there already. */
  readonly moved: boolean;
  readonly closedSpecs: readonly string[];
}

/** Finishes an item in the working tree. Run again, it only completes what an interrupted run left. */
export async function resolveItem(root: string, id: ItemId, resolution: Resolution): Promise<Resolved> {
  const ledger = await openLedger(workingTree(root));
  const file = requireItem(ledger.catalog, id);
  const { state, edits } = planResolution(file, resolution);
  const specs = file.family === "itd" ? await deliveredSpecs(ledger, id) : [];
  if (!file.finished) {
    const record = parseRecord(file.path, await readRecordText(ledger, file));
    const before = await readFile(join(root, file.path));
    await move(root, file, state, { before, after: withEdits(record, before, edits) });
  }
  for (const spec of specs) await move(root, spec, "closed");
  const closedSpecs = specs.map((spec) => pathIn(spec, "closed"));
  return { id, state, path: pathIn(file, state), moved: !file.finished, closedSpecs };
}

/** The intent's open specs that no other unfinished intent shares. */
async function deliveredSpecs(ledger: Ledger, id: ItemId): Promise<RecordLocation[]> {
  const specs = await openSpecsOf(ledger, id);
  const isDone = (member: string): boolean => member === idKey(id) || !isOpen(ledger.catalog, member);
  return specs.filter((spec) => spec.members.every(isDone)).map((spec) => spec.location);
}

function pathIn({ path }: RecordLocation, state: string): string {
  return posix.join(path, "../..", state, posix.basename(path));
}

/** Edits in place, then renames, so that at every moment exactly one whole file has the id. */
async function move(
  root: string,
  file: RecordLocation,
  state: string,
  edit?: { before: Buffer; after: Buffer },
): Promise<void> {
  const [from, to] = [join(root, file.path), join(root, pathIn(file, state))];
  await writeRecord(pathIn(file, state), async () => {
    await mkdir(dirname(to), { recursive: true });
    if (edit) await replaceFile(from, edit.after);
    await rename(from, to).catch(async (error: Error) => {
      if (edit) await replaceFile(from, edit.before);
      throw error;
    });
  });
}

/** Runs a write to the ledger, and turns the file system's complaint into a refusal that names the record. */
async function writeRecord(path: string, write: () => Promise<void>): Promise<void> {
  await write().catch((error: Error) => {
    throw refusal("record-unwritable", { path, problem: error.message });
  });
}
