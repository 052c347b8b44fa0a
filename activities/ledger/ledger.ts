import {
  type Catalog,
  catalogOf,
  INTENTS_FOLDER,
  ISSUES_FOLDER,
  type Place,
  SPECS_FOLDER,
} from "../../domain/ledger/catalog.ts";
import { MAX_RECORD_BYTES } from "../../domain/ledger/record.ts";
import type { Tree, TreeFile } from "../git/tree.ts";

export type RecordFile = TreeFile & Place;

/** A tree's records, listed once and read as they are needed. */
export interface Ledger {
  readonly tree: Tree;
  readonly catalog: Catalog<RecordFile>;
}

export async function openLedger(tree: Tree): Promise<Ledger> {
  return { tree, catalog: catalogOf(await tree.list(ISSUES_FOLDER, INTENTS_FOLDER, SPECS_FOLDER)) };
}

export async function readRecordText({ tree }: Ledger, file: RecordFile): Promise<string | undefined> {
  const [text] = await tree.read([file], MAX_RECORD_BYTES);
  return text;
}
