import { itemOf, RESERVATION_PREFIX, reservationBranch } from "../../domain/branches.ts";
import type { CommitId } from "../../domain/ids.ts";
import { footprintsOverlap, standingOf } from "../../domain/reservation.ts";
import type { Origin } from "../git/fetch.ts";
import { resolveCommit } from "../git/history.ts";
import { commitTree } from "../git/tree.ts";
import type { WorkItem } from "../items/work-item.ts";
import { listItems } from "../ledger/items.ts";
import { readReservationTips, readStandingHandBack } from "../reservations/tips.ts";

/** The drain's own history with an issue: the claims that it has made, and its reservation tip at the survey. */
export interface Acquaintance {
  readonly claims: readonly string[];
  readonly surveyedTip: CommitId | undefined;
}

/** Why a drain must pass over an issue that a person could still send; undefined when there is no such reason. */
export async function drainHold(
  root: string,
  origin: Origin,
  item: WorkItem,
  { claims, surveyedTip }: Acquaintance,
): Promise<string | undefined> {
  const handBack = await readStandingHandBack(root, origin, item.id, item.record);
  if (handBack) return `It was handed back as ${handBack.kind}, and its record has not changed since.`;
  const reserved = [...origin.branches.keys()].flatMap((name) =>
    name.startsWith(RESERVATION_PREFIX) ? (itemOf(name) ?? []) : [],
  );
  const [tips, records] = await Promise.all([
    readReservationTips(root, origin, reserved),
    listItems(commitTree(root, origin.base)),
  ]);
  const live = [...tips].filter(
    ([id, tip]) => standingOf(tip, undefined, new Date(), records.get(id)?.finished).is !== "free",
  );
  const tip = origin.branches.get(reservationBranch(item.id));
  // Its own claim, or the release that followed one. The person's claim by hand is neither.
  const isReleased = tips.get(item.id)?.reservation?.isReleased;
  const act = tip && isReleased && claims.length > 0 ? await resolveCommit(root, `${tip}^`) : tip;
  const isOwn = act !== undefined && claims.includes(act);
  if (!isOwn && live.some(([id]) => id === item.id)) return "It is reserved.";
  if (!isOwn && tip !== surveyedTip) return "Someone else has worked on it since this drain began.";
  const [overlapping] =
    live.find(
      ([id, { reservation }]) => id !== item.id && footprintsOverlap(item.footprint, reservation?.footprint ?? []),
    ) ?? [];
  return overlapping && `Its paths overlap those of ${overlapping}, which is being worked on.`;
}
