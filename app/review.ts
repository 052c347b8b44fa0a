import pMap from "p-map";
import { readItemWithWork } from "../activities/hand-off/item.ts";
import { findTreeReceipt, gatesPassed } from "../adapters/gates/receipts.ts";
import type { Checkout } from "../adapters/git/checkout.ts";
import type { Origin } from "../adapters/git/fetch.ts";
import { A_FEW_AT_ONCE } from "../adapters/git/git.ts";
import { diffstat, readPatch, treeOf } from "../adapters/git/history.ts";
import { updateWorkRecord } from "../adapters/landing/work-records.ts";
import { readPublishedProject } from "../adapters/project/project.ts";
import { didYouMean } from "../adapters/trackers/ledger/items.ts";
import type { WorkItem } from "../adapters/trackers/tracker.ts";
import type { ReturnEntry } from "../domain/away/situation.ts";
import { describeHandOffState, groupOf, returnList } from "../domain/away/situation.ts";
import type { Row } from "../domain/hand-off/row.ts";
import type { ItemId } from "../domain/ids.ts";
import { REPORTS_FOLDER } from "../domain/paths.ts";
import { gateDigests } from "../domain/receipt.ts";
import { describeReason, ifRefused, refusal } from "../domain/refusal.ts";
import type { ReviewEntry } from "../domain/review-queue.ts";
import { COLLECTING, consentFor, gateResults, mostUrgentFirst } from "../domain/review-queue.ts";
import { decode, paragraphs } from "../domain/text.ts";
import { collectItem } from "./collect.ts";
import type { HandOff } from "./rows/hand-offs.ts";
import { readHandOff, requireSighted } from "./rows/hand-offs.ts";
import { readSituation } from "./rows/situation.ts";
import type { WorkRange } from "./show.ts";
import { rangeOfWork } from "./show.ts";
import { ui } from "./ui.ts";

export interface ReviewQueue {
  readonly checkout: string;
  readonly entries: readonly ReviewEntry[];
  /** What else needs the person, such as a paused drain. */
  readonly others: readonly ReturnEntry[];
  /** The work as it was when the queue was read. Undefined where there is none, or too much. */
  readPatch(item: ItemId): Promise<string | undefined>;
  /** Takes the work that was shown, and its question as answered. Work that must be checked here first, is. */
  accept(item: ItemId): Promise<Row>;
}

/** All that waits for the person, most urgent first; or just the named items, whatever their state. */
export async function readReviewQueue(checkout: Checkout, named: readonly ItemId[]): Promise<ReviewQueue> {
  const situation = await readSituation(checkout);
  const { handOffs, origin } = requireSighted(situation.listing);
  for (const { source, reason } of situation.unread) ui.note(`abcd: left out ${source}: ${describeReason(reason)}`);
  const byItem = new Map(handOffs.map((handOff) => [handOff.row.item, handOff]));
  const unknown = named.find((item) => !byItem.has(item));
  if (unknown) throw refusal("no-hand-off", { item: unknown }, await didYouMean(checkout.root, unknown));

  const diffs = new Map<ItemId, WorkRange>();
  async function entryOf(facts: (typeof situation.handOffs)[number]): Promise<ReviewEntry[]> {
    const { item, state } = facts.row;
    const [found, handOff] = [state === "unconfirmed" ? "needsYou" : groupOf(facts), byItem.get(item)];
    const group = found === "needsYou" || found === "readyToLand" ? found : "other";
    if (!handOff || (named.length > 0 ? !named.includes(item) : group === "other")) return [];
    const range = await rangeOfWork(checkout, handOff, origin);
    if (range) diffs.set(item, range);
    const { why, fix } = describeHandOffState({ ...facts, isAccepted: true });
    const conflictsWith = (facts.clashes ?? []).map((clash) => clash.item);
    return [
      {
        ...facts.row,
        group,
        why,
        next: fix,
        conflictsWith,
        ...(await detailsOf(checkout, origin, handOff, range)),
      },
    ];
  }
  const entries = (await pMap(situation.handOffs, entryOf, A_FEW_AT_ONCE)).flat();

  const others =
    named.length > 0 ? [] : returnList(situation, new Date()).needsYou.filter(({ needs }) => needs === undefined);
  return {
    checkout: checkout.root,
    entries: mostUrgentFirst(entries),
    others,
    async readPatch(item) {
      const range = diffs.get(item);
      const patch =
        range &&
        (await readPatch(checkout.root, range.base, range.commit, { without: REPORTS_FOLDER, binary: false }).catch(
          ifRefused("diff-too-large"),
        ));
      return patch?.length ? decode(patch) : undefined;
    },
    async accept(item) {
      const { row, work } = byItem.get(item) ?? (await readHandOff(checkout, item));
      const consent = consentFor(row);
      if (consent === "accept") {
        await updateWorkRecord(checkout, item, () => ({ accepted: work?.report }));
        return row;
      }
      await collectItem({ checkout, item }, COLLECTING[consent ?? "collect"]);
      const checked = await readHandOff(checkout, item);
      byItem.set(item, checked);
      if (checked.row.state === "passed")
        await updateWorkRecord(checkout, item, () => ({ accepted: work?.report ?? checked.work?.report }));
      return checked.row;
    },
  };
}

async function detailsOf(
  checkout: Checkout,
  origin: Origin,
  { row, remote, work }: HandOff,
  range: WorkRange | undefined,
): Promise<Pick<ReviewEntry, "text" | "reportText" | "gates" | "diffstat" | "isAccepted">> {
  const { root } = checkout;
  const [item, project, passed, stat] = await Promise.all([
    readItemWithWork(checkout, origin, row.item).catch(ifRefused()),
    readPublishedProject(root, origin).catch(ifRefused()),
    work && gatesPassed(root, work.tip, origin.base),
    range && diffstat(root, range.base, range.commit, [], REPORTS_FOLDER),
  ]);
  const report = remote?.found?.report;
  const checks = project?.config ?? { gates: [] };
  const hasTreeReceipt = work && !passed && (await findTreeReceipt(checkout, await treeOf(root, work.tip), checks));
  return {
    text: item ? proseOf(item) : null,
    reportText: report && report.finishedAt === row.report?.finishedAt ? report.body.replace(/^# .*\n*/, "") : null,
    gates: gateResults(checks, row, hasTreeReceipt ? gateDigests(checks) : passed),
    diffstat: stat || null,
    isAccepted: work?.isAccepted === true,
  };
}

/** A record's fields are for the drain, but for its remedy. */
function proseOf({ text, source }: WorkItem): string {
  const [head = ""] = ("path" in source && /^\s*---[^\S\n]*\n.*?\n---[^\S\n]*\n/s.exec(text)) || [];
  const remedy = /^remedy: *["']?([^|>\s].*?)["']?\s*$/m.exec(head)?.[1];
  return paragraphs([text.slice(head.length).trim(), remedy && `Remedy: ${remedy}`]);
}
