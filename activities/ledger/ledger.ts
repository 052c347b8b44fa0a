import {
  type Catalog,
  catalogOf,
  INTENTS_FOLDER,
  ISSUES_FOLDER,
  type Place,
  SPECS_FOLDER,
} from "../../domain/ledger/catalog.ts";
import { MAX_RECORD_BYTES } from "../../domain/ledger/record.ts";
import { type Stray, straysAmong } from "../../domain/ledger/strays.ts";
import type { Tree, TreeFile } from "../git/tree.ts";

export type RecordFile = TreeFile & Place;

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

export async function readRecordText({ tree }: Ledger, file: RecordFile): Promise<string | undefined> {
  const [text] = await tree.read([file], MAX_RECORD_BYTES);
  return text;
}
