import type { ItemState } from "../../../domain/hand-off/notes.ts";
import { isRecordId } from "../../../domain/ids.ts";
import { filesOf } from "../../../domain/ledger/catalog.ts";
import { issueReadiness, parseIssue } from "../../../domain/ledger/issue.ts";
import { type LedgerItem, MAX_RECORD_BYTES } from "../../../domain/ledger/record.ts";
import { ifRefused, isRefusal, refusal } from "../../../domain/refusal.ts";
import type { Origin } from "../../git/fetch.ts";
import { keepExisting } from "../../git/objects.ts";
import { commitTree, workingTree } from "../../git/tree.ts";
import type { ItemStanding, Tracker, WorkItem } from "../tracker.ts";
import { isOpenIssue, readBacklog } from "./backlog.ts";
import { listItems, readItem, readReadiness, readReadyItem } from "./items.ts";
import { openLedger, withRecordsRead } from "./ledger.ts";
import { readPublishedItem } from "./published.ts";

/** Issues and intents that are kept as files in the repository. */
export const ledgerTracker: Tracker = {
  name: "ledger",
  owns: isRecordId,
  async readSendable(checkout, origin, id, isUnattended) {
    const item = await readPublishedItem(checkout, origin, id).catch((error: unknown) => {
      // A drain has judged origin's copy.
      if (isUnattended && isRefusal(error, "checkout-behind"))
        return readReadyItem(commitTree(checkout.root, origin.base), id);
      throw error;
    });
    return withFootprint(checkout.root, origin, item);
  },
  async readOpen({ root }, origin, id) {
    const item = await readItem(commitTree(root, origin.base), id);
    if (item.finished) throw refusal("item-finished", { item: id });
    return withFootprint(root, origin, item);
  },
  preview: async ({ root }, id) => fromLedger(await readReadyItem(workingTree(root), id)),
  readState: async ({ root }, commit, id) => stateOfRecord((await listItems(commitTree(root, commit))).get(id)),
  async readStandings({ root }, { base }, ids) {
    const ledger = await withRecordsRead(await openLedger(commitTree(root, base)), ids);
    const standings: ItemStanding[] = [];
    for (const id of ids) {
      const files = filesOf(ledger.catalog, id);
      if (files.length === 0) continue;
      const readiness = await readReadiness(ledger, id).catch(ifRefused());
      const isUnwanted = files.every(({ state }) => state === "wontfix" || state === "superseded");
      standings.push({ id, isUnwanted, blockers: readiness?.item.openBlockers ?? [] });
    }
    return standings;
  },
  readCriteria: async ({ root }, { base }, id) => (await readItem(commitTree(root, base), id)).criteria,
  async listCandidates(checkout, origin, _rule, only) {
    const { facts, issues, strays, ledger: openedLedger } = await readBacklog(checkout, origin.base, only);
    return {
      facts,
      strays,
      titleOf: (id) => issues.get(id)?.title,
      versionOf: (id) => issues.get(id)?.version,
      async readItems(ids) {
        const own = ids.filter((id) => issues.has(id));
        if (own.length === 0) return [];
        const ledger = await openedLedger();
        const files = own.flatMap((id) => filesOf(ledger.catalog, id).find(isOpenIssue) ?? []);
        const texts = await ledger.tree.read(files, MAX_RECORD_BYTES);
        const items = files.map(
          (file, index) => issueReadiness(file, parseIssue(file, texts[index]), ledger.catalog).item,
        );
        return withFootprints(checkout.root, origin, items);
      },
    };
  },
};

/** A record that has been deleted is closed too. */
export function stateOfRecord(file: { blob?: string; finished: boolean } | undefined): ItemState {
  return { isClosed: file?.finished ?? true, record: file?.blob };
}

function fromLedger({ id, title, text, blob, path, specPath, openBlockers, notes }: LedgerItem): WorkItem {
  const source = { path, specPath };
  return { id, title, text, record: blob, source, footprint: [path], openBlockers, byOutsider: false, notes };
}

/** Gives each item the paths that its record names, where they are real; otherwise the record's own. */
async function withFootprints(root: string, origin: Origin, items: readonly LedgerItem[]): Promise<WorkItem[]> {
  const named = [...new Set(items.flatMap(namedPaths))];
  const real = new Set(await keepExisting(root, named, (path) => `${origin.base}:${path}`));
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
