import { cacheIn, NO_CACHE } from "../../adapters/git/cache.ts";
import { type Checkout, isShallow } from "../../adapters/git/checkout.ts";
import type { Origin } from "../../adapters/git/fetch.ts";
import { commitTree } from "../../adapters/git/tree.ts";
import { attemptFiles } from "../../adapters/home/attempts.ts";
import { readPassedWork } from "../../adapters/landing/local-branch.ts";
import { readWorkRecords } from "../../adapters/landing/work-records.ts";
import { readLanded } from "../../adapters/origin/landed.ts";
import type { WorkBranch } from "../../adapters/origin/reports.ts";
import { isTaken } from "../../adapters/origin/reports.ts";
import { readItemWork, takeLateReports } from "../../adapters/origin/taken.ts";
import { readTitles } from "../../adapters/trackers/ledger/items.ts";
import type { Config } from "../../domain/config.ts";
import type { FoundReport } from "../../domain/found-report.ts";
import { type CommentReport, latestReport } from "../../domain/found-report.ts";
import { EARLIER_WORK_LANDED, noteOnDroppedBase, WAS_REVERTED } from "../../domain/hand-off/notes.ts";
import type { RemoteFacts, Run } from "../../domain/hand-off/row.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import type { WorkEnding } from "../../domain/reservation.ts";
import { endingOfWork, reservationStateOf } from "../../domain/reservation.ts";
import { utcSeconds } from "../../domain/text.ts";
import { notesOnChanges, notesOnLaterPushes, readLandedWithAdditions, withDroppedBases } from "./changes-since.ts";
import { leaveOut, type OriginReading, type UnreadSource } from "./origin.ts";

export interface Remote {
  readonly origin: Origin;
  readonly config: Config | undefined;
  readonly branches: readonly WorkBranch[];
  /** An entry for every item that has a run, or of which the remote has something to say. */
  readonly facts: ReadonlyMap<ItemId, RemoteFacts>;
  readonly unread: readonly UnreadSource[];
}

/** Works out what origin and the tracking issue say of each item, or of the one that was read. */
export async function readRemote(
  checkout: Checkout,
  { origin, project, records, tips, me, comments, unread: unreadBefore, only }: OriginReading,
  runs: ReadonlyMap<ItemId, Run>,
): Promise<Remote> {
  const { root } = checkout;
  const tree = commitTree(root, origin.base);
  const unread = [...unreadBefore];
  const closed = [...runs.values()].flatMap(({ progress, isOpen }) => (isOpen ? [] : [progress]));
  await takeLateReports(checkout, origin, closed);
  const workOf = await readItemWork(checkout, origin, only && [only]);
  const commentsOf = byItem<CommentReport>(comments, ({ report }) => report.item);
  const standings = new Map(
    [...tips].map(([item, tip]) => [item, reservationStateOf(tip, me, new Date(), records.get(item)?.finished)]),
  );
  const live = [...standings].flatMap(([item, standing]) => (standing.is === "free" ? [] : [item]));
  const ended = [...tips].flatMap(([item, { reservation }]) => (reservation?.ending?.is === "dropped" ? [item] : []));
  const items = [...new Set([...runs.keys(), ...workOf.keys(), ...commentsOf.keys(), ...live, ...ended])];
  const foundFor = (item: ItemId): FoundReport | undefined => {
    const { found: onBranch, consent } = workOf.get(item) ?? {};
    if (consent?.salvage) return onBranch;
    const attempt = runs.get(item)?.progress.attempt;
    const posted = (commentsOf.get(item) ?? []).filter(
      ({ needsAttempt, report }) => !needsAttempt || report.attempt === attempt,
    );
    return latestReport([...(onBranch ? [onBranch] : []), ...posted]);
  };
  const endingFor = (item: ItemId): WorkEnding | undefined =>
    endingOfWork(tips.get(item), foundFor(item)?.id, workOf.has(item));

  const branches = items.flatMap((item) => workOf.get(item) ?? []);
  // A run says nothing of work that was handed back after it.
  const current = [...runs].filter(([item, { progress }]) => {
    const work = workOf.get(item);
    return !work || !isTaken(work) || work.found?.id === progress.reportId;
  });
  const landings: { item: ItemId; commit: CommitId; base?: CommitId }[] = [];
  for (const [
    item,
    {
      progress: { request, landing },
    },
  ] of current)
    if (landing)
      landings.push({
        item,
        commit: landing.commit,
        base: (await attemptFiles.read(request, "landing").catch(() => undefined))?.base,
      });
  const recordOf = await readWorkRecords(checkout);
  const forms = items.flatMap((item) => {
    const [ending, report] = [endingFor(item), foundFor(item)?.id ?? runs.get(item)?.progress.reportId];
    const known = recordOf(item).forms.filter((form) => form.report === report);
    return [...known, ...(ending?.is === "landed" ? [ending] : [])].map(({ base, commit }) => ({ item, base, commit }));
  });
  const untitled = items.flatMap((item) => (runs.get(item)?.progress.title ? [] : (records.get(item) ?? [])));
  const [landed, titles] = await Promise.all([
    readLanded(
      root,
      origin,
      branches,
      [...landings, ...forms],
      only || isShallow(checkout) ? NO_CACHE : cacheIn(checkout),
    ),
    readTitles(tree, untitled),
  ]);
  const waiting = new Map(landings.filter(({ item }) => !landed.has(item)).map(({ item, commit }) => [item, commit]));
  for (const [item, how] of (await readLandedWithAdditions(checkout, origin, waiting).catch(
    leaveOut("the pull requests", unread),
  )) ?? [])
    landed.set(item, how);
  const notes = new Map<ItemId, string[]>();
  const passed = await readPassedWork(root);
  const passedEarlier = current.flatMap(([item, { progress, isOpen }]) => {
    const commit = passed.get(item);
    return commit && !isOpen && progress.state !== "passed" && !landed.has(item) ? [{ item, commit }] : [];
  });
  for (const [item, how] of passedEarlier.length > 0 ? await readLanded(root, origin, [], passedEarlier) : []) {
    if (how !== "landed") continue;
    landed.set(item, how);
    notes.set(item, [EARLIER_WORK_LANDED]);
  }
  const stale = await withDroppedBases(
    root,
    origin,
    landings.filter(({ item }) => !landed.has(item)),
  );
  for (const [item, { progress }] of current) {
    if (landed.has(item)) continue;
    const today = { base: origin.base, config: project?.config, record: records.get(item) };
    notes.set(item, [
      ...(await notesOnChanges(root, progress, today)),
      ...(stale.has(item) ? [noteOnDroppedBase(item)] : []),
      ...notesOnLaterPushes(origin, progress, workOf.get(item)),
    ]);
  }
  const titleOf = new Map(untitled.map(({ path }, index) => [path, titles[index]]));

  const factsOf = (item: ItemId): RemoteFacts => {
    const branch = workOf.get(item);
    const ending = endingFor(item);
    const standing = standings.get(item);
    return {
      title: titleOf.get(records.get(item)?.path ?? "") ?? null,
      branch: branch?.name ?? null,
      connector: project?.connectors.find(({ wipPrefix }) => wipPrefix === branch?.prefix)?.name ?? null,
      found: foundFor(item),
      tip: branch?.tip,
      isTaken: branch && isTaken(branch) && branch.found === foundFor(item),
      dropped: ending?.is === "dropped" ? ending : undefined,
      reservation:
        standing && standing.is !== "free"
          ? { since: standing.since.toISOString(), until: utcSeconds(standing.until), isMine: standing.is === "mine" }
          : undefined,
      isLanded: landed.get(item) === "landed",
      notes: landed.get(item) === "reverted" ? [WAS_REVERTED] : notes.get(item),
    };
  };
  return {
    origin,
    config: project?.config,
    branches,
    facts: new Map(items.map((item) => [item, factsOf(item)])),
    unread,
  };
}

function byItem<Value>(values: readonly Value[], itemOfValue: (value: Value) => ItemId): Map<ItemId, Value[]> {
  const groups = new Map<ItemId, Value[]>();
  for (const value of values) groups.set(itemOfValue(value), [...(groups.get(itemOfValue(value)) ?? []), value]);
  return groups;
}
