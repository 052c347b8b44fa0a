import { findTreeReceipt } from "../../adapters/gates/receipts.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import type { Origin } from "../../adapters/git/fetch.ts";
import { isAncestor, readRefs, treeOf } from "../../adapters/git/history.ts";
import { keepExisting, readObjects } from "../../adapters/git/objects.ts";
import { conflictsOnFloor, readChain } from "../../adapters/landing/chains.ts";
import { editFolder, isOpenOn, readEditAt } from "../../adapters/landing/edits.ts";
import { readFits } from "../../adapters/landing/fit.ts";
import { lastBuiltRef } from "../../adapters/landing/local-branch.ts";
import { hasLanded } from "../../adapters/landing/own-work.ts";
import type { WorkRecord } from "../../adapters/landing/work-records.ts";
import { readWorkRecords } from "../../adapters/landing/work-records.ts";
import { LANDING_PREFIX, landingBranch } from "../../domain/branches.ts";
import {
  noteOnBlockers,
  noteOnDroppedBase,
  noteOnPull,
  noteOnUncheckedCommits,
  WAS_REVERTED,
} from "../../domain/hand-off/notes.ts";
import type { RemoteFacts, Row, Run } from "../../domain/hand-off/row.ts";
import { isOpenState } from "../../domain/hand-off/states.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import type { Reason } from "../../domain/refusal.ts";
import { ifRefused, reasonFor } from "../../domain/refusal.ts";
import { listSome, shellWord } from "../../domain/text.ts";
import type { Remote } from "./remote-facts.ts";

/** An item's work as it stands in this repository, while it has neither landed nor been dropped. */
export interface ItemWork {
  /** The landing branch's tip, or else what the session handed back. */
  readonly tip: CommitId;
  /** The id of the report that came with it. */
  readonly report: string;
  readonly isAccepted: boolean;
  readonly breaks: WorkRecord["breaks"];
  /** The pull request in which `land` proposed it. */
  readonly pull: WorkRecord["pull"];
  /** The folder of an edit that the person has yet to finish. */
  readonly edit: string | undefined;
  /** The blockers that it is built on, and that have yet to land. */
  readonly stackedOn: readonly ItemId[];
}

interface Unfinished {
  readonly row: Row;
  readonly run: Run | undefined;
  readonly remote: RemoteFacts | undefined;
}

/** Adds what only this repository can tell: the person's own mends, how the work fits, and what `land` has found. */
export async function withWork<Entry extends Unfinished>(
  checkout: Checkout,
  remote: Remote,
  entries: readonly Entry[],
): Promise<(Entry & { work?: ItemWork })[]> {
  const waiting = entries.filter(
    ({ row: { state } }) => !isOpenState(state) && state !== "landed" && state !== "dropped",
  );
  if (waiting.length === 0) return [...entries];
  const { root } = checkout;
  const { base } = remote.origin;
  const [locals, lastBuilt, recordOf, built] = await Promise.all([
    readRefs(root, `refs/heads/${LANDING_PREFIX}`),
    readRefs(root, lastBuiltRef(LANDING_PREFIX)),
    readWorkRecords(checkout),
    keepExisting(
      root,
      waiting.flatMap(({ row }) => row.landing?.commit ?? []),
      String,
    ).then((ids) => new Set(ids)),
  ]);
  const unchanged = await findUnchanged(root, waiting, locals);
  const changed = waiting.flatMap((entry) => {
    const { item, state } = entry.row;
    const tip = locals.get(item);
    const isAsChecked =
      state === "passed"
        ? unchanged.has(item)
        : !entry.run && tip === lastBuilt.get(item) && recordOf(item).own.length === 0;
    return tip && !isAsChecked && !entry.run?.isOpen ? [{ entry, tip }] : [];
  });
  const mended = await findMended(checkout, remote, changed);

  const found = waiting.map((entry) => {
    const row = mended.get(entry) ?? entry.row;
    const { landing } = row;
    const isHere = mended.has(entry) || (landing !== null && built.has(landing.commit));
    const tip = isHere
      ? (locals.get(landing?.branch.slice(LANDING_PREFIX.length) ?? "") ?? landing?.commit)
      : entry.remote?.isTaken
        ? entry.remote.tip
        : undefined;
    return { entry, row, tip, isHere };
  });
  const fits = await readFits(
    checkout,
    base,
    found.flatMap(({ tip }) => tip ?? []),
  );
  const landed = new Set(entries.flatMap(({ row }) => (row.state === "landed" ? [row.item] : [])));
  const listed = new Set(entries.map(({ row }) => row.item));

  const results = new Map<Entry, Entry & { work?: ItemWork }>();
  for (const { entry, row, tip, isHere } of found) {
    const { item, state, landing } = row;
    const record = recordOf(item);
    const report = entry.remote?.found?.id ?? entry.run?.progress.reportId ?? "none";
    const breaks = record.breaks?.tip === tip ? record.breaks : undefined;
    const chain = tip && record.floors ? await readChain(checkout, remote.origin, item, tip) : undefined;
    let fit = tip && fits.get(tip);
    // Its copy of work that has landed in another form would seem to conflict with that.
    if (tip && chain && fit?.fit === "conflicts") {
      const conflicts =
        (await conflictsOnFloor(checkout, remote.origin, tip, chain.floor).catch(ifRefused())) ?? fit.conflicts;
      fit = { fit: conflicts.length > 0 ? "conflicts" : "behind", conflicts };
    }
    const pull = record.pull?.tip === tip ? record.pull : undefined;
    const open = tip && (await readEditAt(editFolder(checkout, item)));
    const edit = open && isOpenOn(open, report, locals.get(item)) ? open.folder : undefined;
    const work = tip && {
      tip,
      report,
      isAccepted: record.accepted === report,
      breaks,
      pull,
      edit,
      stackedOn: chain?.waiting ?? [],
    };
    if (state !== "passed") {
      const notes = [...row.notes, ...(chain?.reason ? [chain.reason.message] : [])];
      results.set(entry, { ...entry, row: { ...row, fit: fit?.fit ?? null, notes }, work });
      continue;
    }

    let breaksNow = breaks !== undefined;
    for (const partner of breaks?.with ?? [])
      breaksNow &&= listed.has(partner.item)
        ? landed.has(partner.item)
        : await hasLanded(checkout, remote.origin, partner);
    const notes = [
      ...row.notes,
      ...(isHere && tip !== landing?.commit && !unchanged.has(item) ? [noteOnUncheckedCommits(item)] : []),
      ...(chain?.waiting.length && !chain.reason ? [noteOnBlockers(chain.waiting)] : []),
      ...(pull ? [noteOnPull(pull.url)] : []),
    ];
    const reason =
      chain?.reason ??
      obstacleTo(row, isHere ? "here" : tip ? "on-origin" : "elsewhere", fit?.conflicts ?? [], remote.origin) ??
      (edit ? reasonFor("being-edited", { item, folder: shellWord(edit) }) : undefined) ??
      (breaks && breaksNow ? await asOfToday(root, base, item, breaks) : undefined) ??
      null;
    results.set(entry, { ...entry, row: { ...row, fit: fit?.fit ?? null, notes, reason }, work });
  }
  return entries.map((entry) => results.get(entry) ?? entry);
}

/** Only the gates can tell whether the default branch has been mended since. */
async function asOfToday(
  root: string,
  base: CommitId,
  item: ItemId,
  { trees, reason }: NonNullable<WorkRecord["breaks"]>,
): Promise<Reason> {
  return trees.length === 0 || trees.includes(await treeOf(root, base))
    ? reason
    : { ...reason, fix: `${reason.fix} The default branch has moved since, so \`abcd land ${item}\` checks it again.` };
}

/** The items whose landing branch has the files that their hand-off built. Signing changes only the commits' ids. */
async function findUnchanged(
  root: string,
  entries: readonly Unfinished[],
  locals: ReadonlyMap<string, CommitId>,
): Promise<Set<string>> {
  const pairs = entries.flatMap(({ row: { item, landing } }) =>
    landing && locals.has(item) ? [{ item, commits: [landing.commit, locals.get(item)] }] : [],
  );
  const moved = pairs.filter(({ commits: [built, tip] }) => built !== tip);
  const trees = await readObjects(
    root,
    moved.flatMap(({ commits }) => commits.map((commit) => `${commit}^{tree}`)),
    0,
  );
  const changed = moved.filter((_, index) => trees[2 * index]?.id !== trees[2 * index + 1]?.id);
  return new Set(pairs.flatMap((pair) => (changed.includes(pair) ? [] : [pair.item])));
}

/** Why work that has passed cannot land as it is. */
function obstacleTo(
  { item, notes }: Row,
  where: "here" | "on-origin" | "elsewhere",
  conflicts: readonly string[],
  { defaultBranch }: Origin,
): Reason | undefined {
  const branch = landingBranch(item);
  if (notes.includes(WAS_REVERTED)) return reasonFor("work-reverted", { item });
  if (where === "elsewhere") return reasonFor("work-elsewhere", { item });
  if (where === "on-origin") return reasonFor("no-landing-branch", { item, branch });
  if (notes.includes(noteOnDroppedBase(item))) return reasonFor("base-dropped", { item, branch });
  return conflicts.length > 0
    ? reasonFor("land-conflict", { item, others: defaultBranch, paths: listSome(conflicts) })
    : undefined;
}

/** The rows whose landing branch has passed the gates since their hand-off ended. */
async function findMended(
  checkout: Checkout,
  { origin }: Remote,
  changed: readonly { entry: Unfinished; tip: CommitId }[],
): Promise<Map<Unfinished, Row>> {
  const mended = new Map<Unfinished, Row>();
  const trees = await readObjects(
    checkout.root,
    changed.map(({ tip }) => `${tip}^{tree}`),
    0,
  );
  for (const [index, { entry, tip }] of changed.entries()) {
    const { row } = entry;
    const receipt = await findTreeReceipt(checkout, trees[index]?.id ?? "none", { gates: [] });
    const isNewer = receipt && (row.state === "passed" || receipt.at.getTime() > Date.parse(row.updatedAt ?? ""));
    if (!isNewer || (await isAncestor(checkout.root, tip, origin.base))) continue;
    const landing = { branch: landingBranch(row.item), commit: tip, worktree: checkout.root, receipt: receipt.path };
    mended.set(entry, { ...row, state: "passed", reason: null, landing });
  }
  return mended;
}
