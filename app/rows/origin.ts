import { cacheIn, NO_CACHE } from "../../adapters/git/cache.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { fetchOrigin, type Origin } from "../../adapters/git/fetch.ts";
import { commitTree } from "../../adapters/git/tree.ts";
import { readHolder } from "../../adapters/home/working-copies.ts";
import { readCommentReports } from "../../adapters/origin/reports.ts";
import { readReservationTips } from "../../adapters/origin/reservation-tips.ts";
import { type Project, readPublishedProject } from "../../adapters/project/project.ts";
import { listItems } from "../../adapters/trackers/ledger/items.ts";
import { itemOf, RESERVATION_PREFIX } from "../../domain/branches.ts";
import type { CommentReport } from "../../domain/found-report.ts";
import type { Run } from "../../domain/hand-off/row.ts";
import type { ItemId } from "../../domain/ids.ts";
import { asRefusal, isRefusal, type Refusal } from "../../domain/refusal.ts";
import type { ReservationTip } from "../../domain/reservation.ts";

export interface UnreadSource {
  readonly source: string;
  readonly refusal: Refusal;
}

/** All of origin that can be read before the runs are known. */
export interface OriginReading {
  readonly only: ItemId | undefined;
  readonly origin: Origin;
  readonly project: Project | undefined;
  readonly records: Awaited<ReturnType<typeof listItems>>;
  readonly tips: ReadonlyMap<ItemId, ReservationTip>;
  readonly me: Awaited<ReturnType<typeof readHolder>>;
  readonly comments: readonly CommentReport[];
  readonly unread: readonly UnreadSource[];
}

/** Reads origin and the tracking issue afresh, for all items or for one. Refuses when origin cannot be read. */
export async function readOrigin(checkout: Checkout, only?: ItemId): Promise<OriginReading> {
  const { root } = checkout;
  const origin = await fetchOrigin(checkout);
  const unread: UnreadSource[] = [];
  const isWanted = (item: ItemId): boolean => only === undefined || item === only;
  const reserved = [...origin.branches.keys()]
    .flatMap((name) => (name.startsWith(RESERVATION_PREFIX) ? (itemOf(name) ?? []) : []))
    .filter(isWanted);
  const [project, records, tips, me] = await Promise.all([
    readPublishedProject(root, origin).catch(leaveOut("the configuration", unread)),
    listItems(commitTree(root, origin.base)),
    readReservationTips(root, origin, reserved, only ? NO_CACHE : cacheIn(checkout)),
    readHolder(root),
  ]);
  const posted = await readCommentReports(checkout, project?.config.trackingIssue).catch(
    leaveOut("the tracking issue", unread),
  );
  const comments = posted?.filter(({ report }) => isWanted(report.item)) ?? [];
  return { only, origin, project, records, tips, me, comments, unread };
}

/** One that began while Temporal was listing the runs. */
export interface EarlyReading {
  readonly askedAt: number;
  readonly reading: Promise<[PromiseSettledResult<OriginReading>]>;
}

/** A row needs origin to be no older than its run, so an early reading serves only while no run has moved on since. */
export async function originFor(
  checkout: Checkout,
  only: ItemId | undefined,
  runs: ReadonlyMap<ItemId, Run>,
  early: EarlyReading | undefined,
): Promise<OriginReading> {
  if (!early) return readOrigin(checkout, only);
  const [settled] = await early.reading;
  if (settled.status === "rejected") throw settled.reason;
  const hasMovedOn = [...runs.values()].some(({ progress }) => Date.parse(progress.updatedAt) >= early.askedAt);
  return hasMovedOn ? readOrigin(checkout, only) : settled.value;
}

/** Notes the source as unread. A repository that is not set up has nothing there to miss. */
export function leaveOut(source: string, unread: UnreadSource[]): (error: unknown) => undefined {
  return (error) => {
    if (!isRefusal(error, "not-initialised", "setup-unpushed")) unread.push({ source, refusal: asRefusal(error) });
  };
}
