import type { ChecklistEntry } from "../checklist/checklist.ts";
import type { RemoteFacts, Row } from "../hand-off/row.ts";
import { isOpenState } from "../hand-off/states.ts";
import { MEANING } from "../hand-off/words.ts";
import type { Reason } from "../refusal.ts";
import { SHIP_MEANING, type ShipProgress, type ShipState } from "../ship/progress.ts";
import { isDueBy, shortReason } from "./stall.ts";

export interface HandOffFacts {
  readonly row: Row;
  /** Whose workflow is running it, if any is. */
  readonly runsOn: "this-computer" | "another" | undefined;
  readonly reservation: RemoteFacts["reservation"];
  /** The last hand-off from here was refused, because the item was reserved elsewhere. */
  readonly wasHeldBack: boolean;
  /** The next step, for a row that has no reason to give one. */
  readonly next: string;
  /** This computer's ship of the work that has passed. */
  readonly ship?: Pick<ShipProgress, "state" | "reason">;
}

/** A drain of this computer's that has not ended. */
export interface DrainFacts {
  /** Why it is paused; null while it runs. */
  readonly reason: Reason | null;
  readonly hasMoreToTake: boolean;
  /** When it stops taking issues. */
  readonly until: string | null;
}

/** All that is under way in a working copy. Both the sweep and the return list are made from it. */
export interface Situation {
  readonly handOffs: readonly HandOffFacts[];
  readonly drain: DrainFacts | undefined;
  /** The checklist's open items. */
  readonly entries: readonly ChecklistEntry[];
  readonly unread: readonly { readonly source: string; readonly reason: Reason }[];
}

type ReturnGroup = "readyToLand" | "needsYou" | "working";

const SHIP_GROUPS: Readonly<Record<ShipState, ReturnGroup>> = {
  checking: "working",
  pushing: "needsYou",
  reviewing: "working",
  ready: "readyToLand",
  draft: "readyToLand",
  blocked: "needsYou",
  stopped: "needsYou",
  cancelled: "readyToLand",
};

export function groupOf({ row: { state, reason }, runsOn, ship }: HandOffFacts): ReturnGroup | undefined {
  if (ship) return SHIP_GROUPS[ship.state];
  if (state === "landed" || state === "cancelled") return undefined;
  if (runsOn === "this-computer" && reason && state !== "unconfirmed") return "needsYou";
  if (runsOn || isOpenState(state)) return "working";
  return state === "passed" ? "readyToLand" : "needsYou";
}

export function describeHandOffState({ row, next, ship }: HandOffFacts): { why: string; fix: string } {
  if (ship) {
    const own = ship.state === "pushing" ? `Run \`abcd ship ${row.item}\`.` : next;
    const { fix } = ship.reason ? shortReason(ship.reason, `abcd show ${row.item}`) : { fix: own };
    return { why: `ship ${ship.state}: ${SHIP_MEANING[ship.state]}.`, fix };
  }
  const { why, fix } = row.reason ? shortReason(row.reason, `abcd show ${row.item}`) : { why: "", fix: next };
  const notes = row.state === "passed" ? row.notes : [];
  return { why: [`${row.state}: ${why || `${MEANING[row.state]}.`}`, ...notes].join(" "), fix };
}

export function describePause(reason: Reason): { why: string; fix: string } {
  const { why, fix } = shortReason(reason, "abcd drain status");
  return { why: `paused: ${why}`, fix: fix.includes("drain resume") ? fix : `${fix} Then run \`abcd drain resume\`.` };
}

export function waitsOnPerson({ waits_on }: ChecklistEntry): boolean {
  return waits_on?.startsWith("person:") === true;
}

export function howToSettle({ id }: ChecklistEntry): string {
  return `Settle it, then run \`abcd checklist set ${id} --state working\`.`;
}

export interface ReturnEntry {
  readonly subject: string;
  readonly title: string | null;
  readonly why: string;
  /** Null for what needs nothing of the person. */
  readonly next: string | null;
}

export type ReturnList = Record<"readyToLand" | "needsYou" | "working", ReturnEntry[]>;

/** What a person who comes back wants to know first. */
export function returnList({ handOffs, drain, entries }: Situation, now: Date): ReturnList {
  const list: ReturnList = { readyToLand: [], needsYou: [], working: [] };
  if (drain) {
    const { why, fix } = drain.reason ? describePause(drain.reason) : { why: "running.", fix: null };
    list[fix ? "needsYou" : "working"].push({ subject: "the drain", title: null, why, next: fix });
  }
  for (const handOff of handOffs) {
    const { row, runsOn, reservation } = handOff;
    // Only the person can look whether an unconfirmed session exists.
    const group = row.state === "unconfirmed" ? "needsYou" : groupOf(handOff);
    if (!group) continue;
    const { why, fix } = describeHandOffState(handOff);
    const isOnlyReserved = group === "working" && !runsOn && !handOff.ship && reservation;
    list[group].push({
      subject: row.item,
      title: row.title,
      why: isOnlyReserved ? `reserved ${reservation.isMine ? "by you" : "elsewhere"} until ${reservation.until}.` : why,
      next: group === "working" ? null : fix,
    });
  }
  for (const entry of entries) {
    const account = accountOfEntry(entry, now);
    list[account.next ? "needsYou" : "working"].push({
      subject: `checklist item ${entry.id}`,
      title: entry.title,
      ...account,
    });
  }
  return list;
}

function accountOfEntry(entry: ChecklistEntry, now: Date): Pick<ReturnEntry, "why" | "next"> {
  const { id, state, waits_on, next_look } = entry;
  const why = waits_on ? `waiting on ${waits_on}.` : `${state}.`;
  if (waitsOnPerson(entry)) return { why, next: howToSettle(entry) };
  if (!isDueBy(next_look, now)) return { why, next: null };
  return {
    why: `${why} Its next look was due at ${next_look}.`,
    next: `Look at it, then run \`abcd checklist done ${id}\`, or set a later --next-look.`,
  };
}
