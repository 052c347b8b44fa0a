import { ItemId } from "../../domain/ids.ts";
import { distinctRecords, filesOf, oldestFirst, placeOf, requireItem } from "../../domain/ledger/catalog.ts";
import { judgeIntent, parseIntent } from "../../domain/ledger/intent.ts";
import { judgeIssue, parseIssue } from "../../domain/ledger/issue.ts";
import type { LedgerItem, Readiness } from "../../domain/ledger/item.ts";
import { isRecordFault, MAX_RECORD_BYTES, titleOf } from "../../domain/ledger/record.ts";
import { describeStray } from "../../domain/ledger/strays.ts";
import { refusal } from "../../domain/refusal.ts";
import type { Tree, TreeFile } from "../git/tree.ts";
import { type Ledger, openLedger, readRecordText } from "./ledger.ts";
import { lookUpSpec } from "./specs.ts";

export async function judgeItem(ledger: Ledger, id: string): Promise<Readiness> {
  const stray = filesOf(ledger.catalog, id).length === 0 && ledger.strays().find((each) => each.id === id);
  if (stray) throw refusal("unknown-item", { id, hint: ` ${describeStray(stray)}` });
  const file = requireItem(ledger.catalog, id);
  const text = await readRecordText(ledger, file);
  if (file.family === "iss") return judgeIssue(file, parseIssue(file, text), ledger.catalog);
  const intent = parseIntent(file, text);
  return judgeIntent(file, intent, await lookUpSpec(ledger, file, intent), ledger.catalog);
}

export function requireReady({ item, causes }: Readiness): LedgerItem {
  if (causes.length > 0) throw refusal("not-ready", { id: item.id, causes: causes.join("\n") });
  return item;
}

export async function readItem(tree: Tree, id: ItemId): Promise<LedgerItem> {
  return (await judgeItem(await openLedger(tree), id)).item;
}

export async function readReadyItem(tree: Tree, id: ItemId): Promise<LedgerItem> {
  return requireReady(await judgeItem(await openLedger(tree), id));
}

/** The ready items, oldest first, and a message for each record or stray file that could not be judged. */
export async function readReadyItems(tree: Tree): Promise<{ items: LedgerItem[]; faults: string[] }> {
  const ledger = await openLedger(tree);
  const candidates = distinctRecords(ledger.catalog).filter((file) => file.family !== "spc" && !file.finished);
  const items: LedgerItem[] = [];
  const faults = ledger.strays().map(describeStray);
  for (const { id } of candidates.sort(oldestFirst)) {
    try {
      const { item, causes } = await judgeItem(ledger, id);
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
    const [place, text] = [placeOf(path), texts[index]];
    return place && text !== undefined ? titleOf(place, text) : undefined;
  });
}
