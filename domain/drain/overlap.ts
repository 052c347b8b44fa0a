import type { ItemId } from "../ids.ts";
import { footprintsOverlap, LONGEST_LEASE_MS, type ReservationTip, reservationStateOf } from "../reservation.ts";
import type { WaitingTurn } from "./progress.ts";

/** The longest that a drain stays open for work that is not its own, and about as long as a session takes. */
const SOON_MS = 60 * 60 * 1000;

/** An item that is reserved now. */
export interface LiveWork {
  readonly item: ItemId;
  readonly footprint: readonly string[];
  /** By when it may be expected to end. */
  readonly endMs: number;
}

export function liveWorkOf(item: ItemId, tip: ReservationTip, isFinished: boolean, now: Date): LiveWork | undefined {
  const standing = reservationStateOf(tip, undefined, now, isFinished);
  if (standing.is === "free") return undefined;
  const [sinceMs, untilMs] = [standing.since.getTime(), standing.until.getTime()];
  // A hand-off takes the longest lease and gives it back when it ends. A person's lease says how long they mean to work.
  const isHandOff = untilMs - sinceMs >= LONGEST_LEASE_MS;
  return { item, footprint: tip.reservation?.footprint ?? [], endMs: isHandOff ? sinceMs + SOON_MS : untilMs };
}

/** How an issue waits for the live work whose paths overlap its own; undefined when there is none. */
export function waitFor(
  item: ItemId,
  footprint: readonly string[],
  live: readonly LiveWork[],
  now: Date,
): WaitingTurn | undefined {
  const [last] = live
    .filter((work) => work.item !== item && footprintsOverlap(footprint, work.footprint))
    .sort((one, other) => other.endMs - one.endMs);
  if (!last) return undefined;
  const isSoon = last.endMs <= now.getTime() + SOON_MS;
  return {
    is: "waiting",
    item,
    why: `Its paths overlap those of ${last.item}, which is being worked on.`,
    footprint: [...footprint],
    behind: last.item,
    until: (isSoon ? new Date(last.endMs) : now).toISOString(),
  };
}

export function mayEndSoon({ until }: WaitingTurn, now: Date): boolean {
  return now.getTime() < Date.parse(until);
}
