import { mkdir, readFile, rename } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { writeFile } from "atomically";
import type { ItemId } from "../../domain/ids.ts";
import { idKey, isOpen, type Place, requireItem } from "../../domain/ledger/catalog.ts";
import { withEdits } from "../../domain/ledger/edit.ts";
import { parseRecord } from "../../domain/ledger/record.ts";
import { planResolution, type Resolution } from "../../domain/ledger/resolution.ts";
import { workingTree } from "../git/tree.ts";
import { type Ledger, openLedger, readRecordText } from "./ledger.ts";
import { openSpecsOf } from "./specs.ts";
import { writing } from "./writing.ts";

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
async function deliveredSpecs(ledger: Ledger, id: ItemId): Promise<Place[]> {
  const specs = await openSpecsOf(ledger, id);
  const isDone = (member: string): boolean => member === idKey(id) || !isOpen(ledger.catalog, member);
  return specs.filter((spec) => spec.members.every(isDone)).map((spec) => spec.place);
}

function pathIn({ path }: Place, state: string): string {
  return posix.join(path, "../..", state, posix.basename(path));
}

/** Edits in place, then renames, so that at every moment exactly one whole file has the id. */
async function move(root: string, file: Place, state: string, edit?: { before: Buffer; after: Buffer }): Promise<void> {
  const [from, to] = [join(root, file.path), join(root, pathIn(file, state))];
  await writing(pathIn(file, state), async () => {
    await mkdir(dirname(to), { recursive: true });
    if (edit) await writeFile(from, edit.after);
    await rename(from, to).catch(async (error: Error) => {
      if (edit) await writeFile(from, edit.before);
      throw error;
    });
  });
}
