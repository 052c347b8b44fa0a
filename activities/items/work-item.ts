import type { BriefFacts } from "../../domain/brief.ts";
import type { GithubItem } from "../../domain/forge/issue.ts";
import { type ItemId, isGithubItem } from "../../domain/ids.ts";
import type { LedgerItem } from "../../domain/ledger/item.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import { openForge } from "../forge/client.ts";
import { readGithubItem } from "../forge/issues.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { readObjects } from "../git/objects.ts";
import { commitTree } from "../git/tree.ts";
import { readItem, readReadyItem } from "../ledger/items.ts";
import { readPublishedItem } from "../ledger/published.ts";

/** A ledger record or a GitHub issue, as a hand-off needs it. */
export interface WorkItem {
  readonly id: ItemId;
  readonly title: string;
  readonly text: string;
  /** The record's blob on origin, or the hash of an issue's pinned text. */
  readonly record: string | undefined;
  readonly source: BriefFacts["source"];
  readonly footprint: readonly string[];
  readonly openBlockers: readonly string[];
  readonly byOutsider: boolean;
  readonly notes: readonly string[];
}

/** The item, if it is ready and already on origin. */
export async function readSendableItem(
  checkout: Checkout,
  origin: Origin,
  id: ItemId,
  isUnattended: boolean,
): Promise<WorkItem> {
  if (isGithubItem(id)) return readIssueItem(checkout, id);
  const item = await readPublishedItem(checkout, origin, id).catch((error: unknown) => {
    // Nobody pulls during a drain, and it judged origin's copy.
    if (isUnattended && isRefusal(error, "checkout-behind"))
      return readReadyItem(commitTree(checkout.root, origin.base), id);
    throw error;
  });
  return withFootprint(checkout.root, origin, item);
}

/** The item as origin has it, ready or not: a person working by hand may take up a draft. */
export async function readOpenItem(checkout: Checkout, origin: Origin, id: ItemId): Promise<WorkItem> {
  if (isGithubItem(id)) return readIssueItem(checkout, id);
  const item = await readItem(commitTree(checkout.root, origin.base), id);
  if (item.finished) throw refusal("item-finished", { item: id });
  return withFootprint(checkout.root, origin, item);
}

export function fromLedger({ id, title, text, blob, path, specPath, openBlockers, notes }: LedgerItem): WorkItem {
  return {
    id,
    title,
    text,
    record: blob,
    source: { path, specPath },
    footprint: [path],
    openBlockers,
    byOutsider: false,
    notes,
  };
}

export async function readIssueItem(checkout: Checkout, id: ItemId): Promise<WorkItem> {
  return fromGithub(await readGithubItem(await openForge(checkout), id));
}

export function fromGithub({ id, title, text, blob, byOutsider, notes }: GithubItem): WorkItem {
  // An issue names no path, but a reservation needs one. This one overlaps nothing else.
  return {
    id,
    title,
    text,
    record: blob,
    source: { quoted: text },
    footprint: [`.abcd/work/issues/${id}`],
    openBlockers: [],
    byOutsider,
    notes,
  };
}

/** Gives each item the paths that its record names, where they are real; otherwise the record's own. */
export async function withFootprints(root: string, origin: Origin, items: readonly LedgerItem[]): Promise<WorkItem[]> {
  const named = [...new Set(items.flatMap(namedPaths))];
  const objects = await readObjects(
    root,
    named.map((path) => `${origin.base}:${path}`),
    0,
  );
  const real = new Set(named.filter((_, index) => objects[index]));
  return items.map((item) => {
    const footprint = namedPaths(item).filter((path) => real.has(path));
    return { ...fromLedger(item), footprint: footprint.length > 0 ? footprint : [item.path] };
  });
}

async function withFootprint(root: string, origin: Origin, item: LedgerItem): Promise<WorkItem> {
  const [found] = await withFootprints(root, origin, [item]);
  return found ?? fromLedger(item);
}

function namedPaths({ footprint }: LedgerItem): string[] {
  return footprint
    .map((path) => path.replace(/^\.\/|\/+$/g, ""))
    .filter((path) => path !== "" && !/\p{Cc}|^\.\.?(\/|$)/u.test(path));
}
