import { ItemId, isRecordId, parseItemId } from "../../../domain/ids.ts";
import {
  distinctRecords,
  expandAbbreviation,
  filesOf,
  likelyMeant,
  locateRecord,
  mayBeAbbreviated,
  oldestFirst,
  requireItem,
} from "../../../domain/ledger/catalog.ts";
import { intentReadiness, parseIntent } from "../../../domain/ledger/intent.ts";
import { issueReadiness, parseIssue } from "../../../domain/ledger/issue.ts";
import {
  isRecordFault,
  type LedgerItem,
  MAX_RECORD_BYTES,
  type Readiness,
  titleOf,
} from "../../../domain/ledger/record.ts";
import { describeStray } from "../../../domain/ledger/strays.ts";
import { refusal } from "../../../domain/refusal.ts";
import { type Tree, type TreeFile, workingTree } from "../../git/tree.ts";
import { type Ledger, lookUpSpec, openLedger, readRecordText } from "./ledger.ts";

export async function readReadiness(ledger: Ledger, id: string): Promise<Readiness> {
  const stray = filesOf(ledger.catalog, id).length === 0 && ledger.strays().find((each) => each.id === id);
  if (stray) throw refusal("unknown-item", { id, hint: ` ${describeStray(stray)}` });
  const file = requireItem(ledger.catalog, id);
  const text = await readRecordText(ledger, file);
  if (file.family === "iss") return issueReadiness(file, parseIssue(file, text), ledger.catalog);
  const intent = parseIntent(file, text);
  return intentReadiness(file, intent, await lookUpSpec(ledger, file, intent), ledger.catalog);
}

export function requireReady({ item, causes }: Readiness): LedgerItem {
  if (causes.length > 0) throw refusal("not-ready", { id: item.id, causes: causes.join("\n") });
  return item;
}

export async function readItem(tree: Tree, id: ItemId): Promise<LedgerItem> {
  return (await readReadiness(await openLedger(tree), id)).item;
}

export async function readReadyItem(tree: Tree, id: ItemId): Promise<LedgerItem> {
  return requireReady(await readReadiness(await openLedger(tree), id));
}

/** The ready items, oldest first, and a message for each record or stray file that could not be judged. */
export async function readReadyItems(tree: Tree): Promise<{ items: LedgerItem[]; faults: string[] }> {
  const ledger = await openLedger(tree);
  const candidates = distinctRecords(ledger.catalog).filter((file) => file.family !== "spc" && !file.finished);
  const items: LedgerItem[] = [];
  const faults = ledger.strays().map(describeStray);
  for (const { id } of candidates.sort(oldestFirst)) {
    try {
      const { item, causes } = await readReadiness(ledger, id);
      if (causes.length === 0) items.push(item);
    } catch (error) {
      if (!isRecordFault(error)) throw error;
      faults.push(error.message);
    }
  }
  return { items, faults };
}

/** Every issue and intent, from the listing alone. */
export async function listItems(tree: Tree): Promise<Map<ItemId, TreeFile & { finished: boolean }>> {
  const files = distinctRecords((await openLedger(tree)).catalog).filter((file) => file.family !== "spc");
  return new Map(files.map(({ id, path, kind, blob, finished }) => [ItemId.parse(id), { path, kind, blob, finished }]));
}

/** Undefined for a file that cannot be read, or is no record. */
export async function readTitles(tree: Tree, files: readonly TreeFile[]): Promise<(string | undefined)[]> {
  const texts = await tree.read(files, MAX_RECORD_BYTES);
  return files.map(({ path }, index) => {
    const [location, text] = [locateRecord(path), texts[index]];
    return location && text !== undefined ? titleOf(location, text) : undefined;
  });
}

/** The item that a person typed, where the end of a long id is enough. */
export async function readTypedId(root: string, typed: string, hasForgeIssues = false): Promise<ItemId> {
  const text = typed.trim().toLowerCase();
  if (!mayBeAbbreviated(text)) return parseItemId(typed);
  return parseItemId(expandAbbreviation((await openLedger(workingTree(root))).catalog, text, hasForgeIssues));
}

/** A question for someone who may have mistyped a ledger id. */
export async function didYouMean(root: string, item: ItemId): Promise<string | undefined> {
  const meant = isRecordId(item) && likelyMeant((await openLedger(workingTree(root))).catalog, item);
  return meant && meant !== item ? `Did you mean ${meant}?` : undefined;
}
