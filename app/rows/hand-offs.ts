import { readLeftovers } from "../../activities/hand-off/leftovers.ts";
import { readSessions, totalsByItem } from "../../activities/hand-off/usage.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import type { Origin } from "../../adapters/git/fetch.ts";
import { lastLaunches } from "../../adapters/home/attempts.ts";
import { readStoredReason } from "../../adapters/home/request-files.ts";
import { readWorkRecords } from "../../adapters/landing/work-records.ts";
import { movedBranches, soughtFor } from "../../adapters/origin/other-branches.ts";
import { didYouMean } from "../../adapters/trackers/ledger/items.ts";
import { mayHaveLeftovers, withLeftovers } from "../../domain/hand-off/leftovers.ts";
import { noteOnMovedBranches, WAS_REVERTED } from "../../domain/hand-off/notes.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import { isUnattended, type RemoteFacts, type Row, type Run, rowOf, withEvidence } from "../../domain/hand-off/row.ts";
import type { State } from "../../domain/hand-off/states.ts";
import { type ItemId, isThrowaway } from "../../domain/ids.ts";
import { asRefusal, fullReason, ifRefused, isRefusal, reasonFor, refusal } from "../../domain/refusal.ts";
import { currentCheckout } from "../checkout.ts";
import { ui } from "../ui.ts";
import { type EarlyReading, originFor, readOrigin, type UnreadSource } from "./origin.ts";
import { readRemote } from "./remote-facts.ts";
import { readRuns } from "./runs.ts";
import type { ItemWork } from "./work.ts";
import { withWork } from "./work.ts";

/** A row with what it was made from. */
export interface HandOff {
  readonly row: Row;
  readonly run: Run | undefined;
  readonly remote: RemoteFacts | undefined;
  /** The request of a session that no workflow waits for any more. */
  readonly lost: SendRequest | undefined;
  readonly work?: ItemWork;
}

export interface Listing {
  readonly handOffs: HandOff[];
  readonly unread: UnreadSource[];
  readonly origin: Origin | undefined;
}

/**
 * Merges Temporal's runs with the remote's branches. A source that cannot be read is named, and the other still counts.
 * The runs of `only` and `exact` are never out of date.
 */
export async function readHandOffs(checkout: Checkout, only?: ItemId, exact: readonly ItemId[] = []): Promise<Listing> {
  const unread: UnreadSource[] = [];
  const without =
    (source: string) =>
    (error: unknown): undefined =>
      void unread.push({ source, refusal: asRefusal(error) });
  let early: EarlyReading | undefined;
  const meanwhile = (): void => {
    if (!only) early = { askedAt: Date.now(), reading: Promise.allSettled([readOrigin(checkout)]) };
  };
  const runs = (await readRuns(checkout, only, exact, meanwhile).catch(without("Temporal"))) ?? new Map<ItemId, Run>();
  const areRunsKnown = unread.length === 0;
  const remote = await originFor(checkout, only, runs, early)
    .then((reading) => readRemote(checkout, reading, runs))
    .catch(without("origin"));
  unread.push(...(remote?.unread ?? []));
  const caveats = unread.map(({ source }) =>
    `${source} could not be read, so this may be out of date.`.replace(/^t/, "T"),
  );
  const items = [...(remote?.facts.keys() ?? runs.keys())].filter(
    (item) => only || !isThrowaway(item) || runs.get(item)?.isOpen,
  );
  const unattended = items.filter(
    (item) => areRunsKnown && isUnattended(item, runs.get(item), remote?.facts.get(item)),
  );
  // An item that was only reserved by hand looks the same on origin, but has no launch.
  const lostLaunches = await lastLaunches(checkout, unattended);
  const totalOf = totalsByItem(await readSessions(checkout, items));
  const handOffs: HandOff[] = [];
  for (const item of items) {
    const [run, facts] = [runs.get(item), remote?.facts.get(item)];
    const row = await detailedRow(item, run, facts);
    const lost = lostLaunches.get(item);
    const reason = row.reason ?? (lost ? reasonFor("workflow-lost", { item }) : null);
    handOffs.push({
      row: { ...row, ...totalOf(item), reason, notes: [...row.notes, ...caveats] },
      run,
      remote: facts,
      lost,
    });
  }
  const withTheirWork =
    remote &&
    (await withWork(checkout, remote, handOffs)
      .then((entries) => withTheirLeftovers(checkout, remote.origin, entries))
      .then((entries) => withTheirEvidence(checkout, entries))
      .catch(without("the landing branches")));
  return { handOffs: withTheirWork ?? handOffs, unread, origin: remote?.origin };
}

async function withTheirLeftovers(checkout: Checkout, origin: Origin, handOffs: HandOff[]): Promise<HandOff[]> {
  const ended = handOffs.filter(({ row, remote }) => mayHaveLeftovers(row) && !remote?.isTaken);
  const launches = await lastLaunches(
    checkout,
    ended.map(({ row }) => row.item),
  );
  const sessions = ended.map(({ row: { item }, remote }) => ({
    item,
    branch: remote?.branch && remote.tip ? { name: remote.branch, tip: remote.tip } : undefined,
    launched: launches.get(item),
  }));
  const left = await readLeftovers(checkout, origin.base, sessions);
  const rows = new Map<Row, Row>();
  for (const [index, { row }] of ended.entries()) {
    const launched = !left[index] && row.state === "timed-out" && launches.get(row.item);
    const moved = launched ? movedBranches(origin, [await soughtFor(row.item, launched.id)]).map(([name]) => name) : [];
    const notes = moved.length > 0 ? [...row.notes, noteOnMovedBranches(row.item, moved)] : row.notes;
    rows.set(row, withLeftovers({ ...row, notes }, left[index]));
  }
  return handOffs.map((handOff) => ({ ...handOff, row: rows.get(handOff.row) ?? handOff.row }));
}

async function withTheirEvidence(checkout: Checkout, handOffs: HandOff[]): Promise<HandOff[]> {
  const recordOf = await readWorkRecords(checkout);
  return handOffs.map(({ row, ...rest }) => ({ ...rest, row: withEvidence(row, recordOf(row.item).evidence) }));
}

export async function readHandOff(checkout: Checkout, item: ItemId): Promise<HandOff> {
  const {
    handOffs: [handOff],
    unread,
  } = await readHandOffs(checkout, item);
  if (!handOff) throw unread[0]?.refusal ?? refusal("no-hand-off", { item }, await didYouMean(checkout.root, item));
  warnUnread(unread);
  return handOff;
}

/** For a verb that acts on what it does not find: it refuses unless both Temporal and origin could be read. */
export async function requireHandOffs(checkout: Checkout, only?: ItemId): Promise<HandOff[]> {
  return requireSighted(await readHandOffs(checkout, only)).handOffs;
}

export function requireSighted({ handOffs, unread, origin }: Listing): Listing & { origin: Origin } {
  const blind = unread.find(({ source }) => ["Temporal", "origin", "the landing branches"].includes(source));
  if (blind || !origin) throw blind?.refusal ?? refusal("origin-unreachable", {});
  return { handOffs, unread, origin };
}

export function warnUnread(unread: readonly UnreadSource[]): void {
  for (const { source, refusal: fault } of unread)
    ui.note(`abcd: left out ${source}: ${fullReason(fault).message}\nNext: ${fault.reason.fix}`);
}

/** The row, with the detail of its reason (a log's tail, a host's words), which only the home keeps. */
async function detailedRow(item: ItemId, run: Run | undefined, remote?: RemoteFacts): Promise<Row> {
  const row = rowOf(item, run, remote);
  if (!run || !row.reason || row.reason !== run.progress.reason) return row;
  return {
    ...row,
    reason: (await readStoredReason(run.progress.request, row.reason.code).catch(() => undefined)) ?? row.reason,
  };
}

/** From the run and the home alone. */
export async function rowOfRun(checkout: Checkout, run: Run): Promise<Row> {
  const { item } = run.progress;
  return { ...(await detailedRow(item, run)), ...totalsByItem(await readSessions(checkout, [item]))(item) };
}

/** The row of a run that a verb has followed, with what origin and this repository add to it. */
export async function followedRow(checkout: Checkout, run: Run): Promise<Row> {
  const row = await rowOfRun(checkout, run);
  if (run.isOpen) return row;
  const { handOffs, unread } = await readHandOffs(checkout, row.item);
  warnUnread(unread);
  const today = handOffs[0]?.row;
  return today?.state === row.state && today.attempt === row.attempt ? { ...today, notes: row.notes } : row;
}

/** The state of each item whose hand-off is under way, or has left something for the person. Empty with no origin. */
export async function readSentItems(only?: ItemId): Promise<Map<ItemId, State>> {
  const checkout = await currentCheckout().catch(ifRefused("no-origin"));
  if (!checkout) return new Map();
  const { handOffs, unread } = await readHandOffs(checkout, only);
  for (const { source, refusal: fault } of unread)
    if (!isRefusal(fault, "no-default-branch"))
      ui.note(`${source} could not be read, so an item here may have been sent already.`);
  const isFree = ({ state, notes }: Row): boolean =>
    state === "dropped" || state === "cancelled" || notes.includes(WAS_REVERTED);
  return new Map(handOffs.flatMap(({ row }) => (isFree(row) ? [] : [[row.item, row.state]])));
}
