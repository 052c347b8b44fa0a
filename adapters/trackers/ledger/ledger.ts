import {
  type Catalog,
  catalogOf,
  filesOf,
  findRecord,
  INTENTS_FOLDER,
  ISSUES_FOLDER,
  idKey,
  oldestFirst,
  type RecordLocation,
  refuseDuplicate,
  SPECS_FOLDER,
} from "../../../domain/ledger/catalog.ts";
import type { Intent, SpecLookup } from "../../../domain/ledger/intent.ts";
import { isRecordFault, MAX_RECORD_BYTES } from "../../../domain/ledger/record.ts";
import { parseSpec, type Spec } from "../../../domain/ledger/spec.ts";
import { type Stray, straysAmong } from "../../../domain/ledger/strays.ts";
import type { Tree, TreeFile } from "../../git/tree.ts";

export type RecordFile = TreeFile & RecordLocation;

/** A tree's records, listed once and read as they are needed. */
export interface Ledger {
  readonly tree: Tree;
  readonly catalog: Catalog<RecordFile>;
  strays(): Stray[];
}

export async function openLedger(tree: Tree): Promise<Ledger> {
  const files = await tree.list(ISSUES_FOLDER, INTENTS_FOLDER, SPECS_FOLDER);
  const catalog = catalogOf(files);
  return { tree, catalog, strays: () => straysAmong(files, catalog) };
}

/** The same ledger, with these records read already, all by one call. */
export async function withRecordsRead(ledger: Ledger, ids: readonly string[]): Promise<Ledger> {
  const files: TreeFile[] = ids.flatMap((id) => filesOf(ledger.catalog, id));
  const texts = await ledger.tree.read(files, MAX_RECORD_BYTES);
  const known = new Map(files.map((file, index) => [file, texts[index]]));
  const read: Tree["read"] = async (wanted, maxBytes) =>
    wanted.every((file) => known.has(file))
      ? wanted.map((file) => known.get(file))
      : ledger.tree.read(wanted, maxBytes);
  return { ...ledger, tree: { ...ledger.tree, read } };
}

export async function readRecordText({ tree }: Ledger, file: RecordFile): Promise<string | undefined> {
  const [text] = await tree.read([file], MAX_RECORD_BYTES);
  return text;
}

/** The open specs that deliver an intent, oldest first. */
export async function openSpecsOf({ tree, catalog }: Ledger, intent: string): Promise<Spec[]> {
  const key = idKey(intent);
  const files = [...catalog.values()].flat().filter((file) => file.family === "spc" && !file.finished);
  const texts = await tree.read(files.sort(oldestFirst), MAX_RECORD_BYTES);
  // Another intent's broken spec is no concern of this one's.
  const mention = new RegExp(`${key.replace("-", "-0*")}\\b`, "i");
  const specs = files
    .flatMap((file, index) => (mention.test(texts[index] ?? "") ? [parseSpec(file, texts[index])] : []))
    .filter((spec) => spec.members.includes(key));
  for (const { location } of specs) refuseDuplicate(catalog, location.id);
  return specs;
}

export async function lookUpSpec(ledger: Ledger, file: RecordFile, intent: Intent): Promise<SpecLookup> {
  const [specId] = intent.spec_id;
  if (!specId) return { cause: `${file.path} names no spec in \`spec_id\`.` };
  try {
    const named = findRecord(ledger.catalog, specId);
    if (!named) return { cause: `Its spec, ${specId}, has no record.` };
    const spec = parseSpec(named, await readRecordText(ledger, named));
    if (!spec.members.includes(idKey(file.id)))
      return { cause: `${named.path} does not name ${file.id} in \`intent\` or \`intents\`.` };
    if (!named.finished || file.finished) return { spec };
    const [open] = await openSpecsOf(ledger, file.id);
    return open ? { spec: open } : { cause: `Its spec, ${specId}, is closed, and no open spec names ${file.id}.` };
  } catch (error) {
    if (isRecordFault(error)) return { cause: error.message };
    throw error;
  }
}
