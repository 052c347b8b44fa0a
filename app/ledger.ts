import { existsSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { workingTree } from "../adapters/git/tree.ts";
import { listItems, readReadiness, readReadyItems, readTypedId } from "../adapters/trackers/ledger/items.ts";
import { openLedger } from "../adapters/trackers/ledger/ledger.ts";
import { captureRecord } from "../adapters/trackers/ledger/write.ts";
import type { ItemId } from "../domain/ids.ts";
import type { Capture, NewRecord } from "../domain/ledger/compose.ts";
import { splitLocation } from "../domain/ledger/footprint.ts";
import type { LedgerItem, Readiness } from "../domain/ledger/record.ts";
import { currentRoot } from "./checkout.ts";
import { ui } from "./ui.ts";

/** From the working tree alone: a key press must wait for neither origin nor Temporal. */
export async function unfinishedItems(): Promise<ItemId[]> {
  const items = await listItems(workingTree(await currentRoot()));
  return [...items].flatMap(([item, { finished }]) => (finished ? [] : [item]));
}

export async function capture(kind: "issue" | "intent", fields: Capture): Promise<NewRecord> {
  const root = await currentRoot();
  return captureRecord(root, kind, { ...fields, foundAt: fields.foundAt && fromRoot(root, fields.foundAt) });
}

/** A record's paths start at the root, wherever they were typed. What names no file here is kept as it is. */
function fromRoot(root: string, location: string): string {
  const { path, position } = splitLocation(location);
  const segments = relative(root, resolve(path)).split(sep);
  return existsSync(path) && segments[0] && segments[0] !== ".." ? segments.join("/") + position : location;
}

export async function readinessOf(typed: string): Promise<Readiness> {
  const root = await currentRoot();
  return readReadiness(await openLedger(workingTree(root)), await readTypedId(root, typed));
}

export async function listReadyItems(): Promise<LedgerItem[]> {
  const { items, faults } = await readReadyItems(workingTree(await currentRoot()));
  for (const fault of faults) ui.note(fault);
  return items;
}
