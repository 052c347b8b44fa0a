import type { Entry } from "../checklist/checklist.ts";
import type { RemoteFacts, Row } from "../hand-off/row.ts";
import { isOpenState } from "../hand-off/states.ts";
import { MEANING } from "../hand-off/words.ts";
import type { Reason } from "../refusal.ts";
import type { ShipProgress, ShipState } from "../ship/progress.ts";
import { SHIP_MEANING } from "../ship/words.ts";
import { inBrief } from "./stall.ts";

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
  readonly entries: readonly Entry[];
  readonly unread: readonly { readonly source: string; readonly reason: Reason }[];
}

type Group = "readyToLand" | "needsYou" | "working";

const SHIP_GROUPS: Readonly<Record<ShipState, Group>> = {
  checking: "working",
  pushing: "needsYou",
  reviewing: "working",
  ready: "readyToLand",
  draft: "readyToLand",
  blocked: "needsYou",
  stopped: "needsYou",
  cancelled: "readyToLand",
};

export function groupOf({ row: { state, reason }, runsOn, ship }: HandOffFacts): Group | undefined {
  if (ship) return SHIP_GROUPS[ship.state];
  if (state === "landed" || state === "cancelled") return undefined;
  if (runsOn === "this-computer" && reason && state !== "unconfirmed") return "needsYou";
  if (runsOn || isOpenState(state)) return "working";
  return state === "passed" ? "readyToLand" : "needsYou";
}

export function accountOf({ row, next, ship }: HandOffFacts): { why: string; fix: string } {
  if (ship) {
    const own = ship.state === "pushing" ? `Run \`abcd ship ${row.item}\`.` : next;
    const { fix } = ship.reason ? inBrief(ship.reason, `abcd show ${row.item}`) : { fix: own };
    return { why: `ship ${ship.state}: ${SHIP_MEANING[ship.state]}.`, fix };
  }
  const { why, fix } = row.reason ? inBrief(row.reason, `abcd show ${row.item}`) : { why: "", fix: next };
  const notes = row.state === "passed" ? row.notes : [];
  return { why: [`${row.state}: ${why || `${MEANING[row.state]}.`}`, ...notes].join(" "), fix };
}

export function pauseOf(reason: Reason): { why: string; fix: string } {
  const { why, fix } = inBrief(reason, "abcd drain status");
  return { why: `paused: ${why}`, fix: fix.includes("drain resume") ? fix : `${fix} Then run \`abcd drain resume\`.` };
}

export function waitsOnPerson({ waits_on }: Entry): boolean {
  return waits_on?.startsWith("person:") === true;
}

export function howToSettle({ id }: Entry): string {
  return `Settle it, then run \`abcd checklist set ${id} --state working\`.`;
}
