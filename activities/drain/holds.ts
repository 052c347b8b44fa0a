import type { Origin } from "../../adapters/git/fetch.ts";
import { resolveCommit } from "../../adapters/git/history.ts";
import { commitTree } from "../../adapters/git/tree.ts";
import {
  readReservationTip,
  readReservationTips,
  readStandingHandBack,
} from "../../adapters/origin/reservation-tips.ts";
import { listItems } from "../../adapters/trackers/ledger/items.ts";
import type { WorkItem } from "../../adapters/trackers/tracker.ts";
import { itemOf, RESERVATION_PREFIX, reservationBranch } from "../../domain/branches.ts";
import { type LiveWork, liveWorkOf } from "../../domain/drain/overlap.ts";
import type { CommitId } from "../../domain/ids.ts";

/** The drain's own history with an issue: the claims that it has made, and its reservation tip at the survey. */
export interface DrainClaims {
  readonly claims: readonly string[];
  readonly surveyedTip: CommitId | undefined;
}

interface PassOver {
  readonly rule: "handed-back" | "reserved" | "worked-on";
  readonly why: string;
}

/** Every item that is reserved now. */
export async function readLiveWork(root: string, origin: Origin): Promise<LiveWork[]> {
  const reserved = [...origin.branches.keys()].flatMap((name) =>
    name.startsWith(RESERVATION_PREFIX) ? (itemOf(name) ?? []) : [],
  );
  if (reserved.length === 0) return [];
  const [tips, records] = await Promise.all([
    readReservationTips(root, origin, reserved),
    listItems(commitTree(root, origin.base)),
  ]);
  return [...tips].flatMap(([id, tip]) => liveWorkOf(id, tip, records.get(id)?.finished === true, new Date()) ?? []);
}

/** Why a drain must pass over an issue that a person could still send; undefined when there is no such reason. */
export async function reasonToPassOver(
  root: string,
  origin: Origin,
  item: WorkItem,
  live: readonly LiveWork[],
  { claims, surveyedTip }: DrainClaims,
): Promise<PassOver | undefined> {
  const handBack = await readStandingHandBack(root, origin, item.id, item.record);
  if (handBack)
    return {
      rule: "handed-back",
      why: `It was handed back as ${handBack.kind}, and its record has not changed since.`,
    };
  const tip = origin.branches.get(reservationBranch(item.id));
  // Its own claim, or the release that followed one. The person's claim by hand is neither.
  const isReleased = claims.length > 0 && (await readReservationTip(root, origin, item.id))?.reservation?.isReleased;
  const act = tip && isReleased ? await resolveCommit(root, `${tip}^`) : tip;
  if (act !== undefined && claims.includes(act)) return undefined;
  if (live.some((work) => work.item === item.id)) return { rule: "reserved", why: "It is reserved." };
  if (tip === surveyedTip) return undefined;
  return { rule: "worked-on", why: "Someone else has worked on it since this drain began." };
}
