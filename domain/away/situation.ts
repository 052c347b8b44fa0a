import type { ChecklistEntry } from "../checklist/checklist.ts";
import type { ScheduleFacts } from "../drain/schedule.ts";
import type { RemoteFacts, Row } from "../hand-off/row.ts";
import { isOpenState } from "../hand-off/states.ts";
import { MEANING } from "../hand-off/words.ts";
import type { ItemId } from "../ids.ts";
import type { Reason } from "../refusal.ts";
import { SHIP_MEANING, type ShipProgress, type ShipState } from "../ship/progress.ts";
import { listSome, oneLine } from "../text.ts";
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
  /** The person has read the work, and whatever its report asks. */
  readonly isAccepted?: boolean;
  /** Its item was closed as something that will not be done. */
  readonly isUnwanted?: boolean;
  /** The other work that is ready, and cannot land together with this. */
  readonly clashes?: readonly Clash[];
}

export interface Clash {
  readonly item: ItemId;
  readonly how: "conflict" | "breaks-gates";
}

/** A drain of this computer's that has not ended. */
export interface DrainFacts {
  /** Why it is paused; null while it runs. */
  readonly reason: Reason | null;
  /** The end of a rate limit that it is waiting out. */
  readonly waitsUntil?: string;
  readonly hasMoreToTake: boolean;
  /** When it stops taking issues. */
  readonly until: string | null;
}

/** All that is under way in a checkout. Both the sweep and the return list are made from it. */
export interface Situation {
  readonly handOffs: readonly HandOffFacts[];
  readonly drain: DrainFacts | undefined;
  /** A `land` of this computer's that has not ended. */
  readonly land?: { readonly isWaitingForPush: boolean; readonly command: string };
  readonly schedule?: ScheduleFacts;
  /** Why the sync needs the person. */
  readonly syncProblem?: string;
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

export function groupOf(handOff: HandOffFacts): ReturnGroup | undefined {
  const group = groupByState(handOff);
  if (group !== "working" && (handOff.isUnwanted || handOff.row.reason?.code === "work-elsewhere")) return undefined;
  return group === "readyToLand" && (handOff.row.reason || isAsking(handOff)) ? "needsYou" : group;
}

export function isAsking({ row, isAccepted }: Pick<HandOffFacts, "row" | "isAccepted">): boolean {
  return row.needs !== null && !isAccepted;
}

function groupByState({ row: { state, reason }, runsOn, ship }: HandOffFacts): ReturnGroup | undefined {
  if (ship) return SHIP_GROUPS[ship.state];
  if (state === "landed" || state === "cancelled" || state === "dropped") return undefined;
  if (runsOn === "this-computer" && reason && state !== "unconfirmed") return "needsYou";
  if (runsOn || isOpenState(state)) return "working";
  return state === "passed" ? "readyToLand" : "needsYou";
}

export function describeHandOffState(handOff: HandOffFacts): { why: string; fix: string } {
  const { why, fix } = describeState(handOff);
  const { row, clashes = [] } = handOff;
  const others = (how: Clash["how"], words: string): string | false => {
    const items = clashes.flatMap((clash) => (clash.how === how ? [clash.item] : []));
    return items.length > 0 && `${words} ${listSome(items)}.`;
  };
  const asks = isAsking(handOff) && `It asks: ${oneLine(row.needs ?? "", LONGEST_QUESTION)}`;
  return {
    why: [
      why,
      others("conflict", "It conflicts with"),
      others("breaks-gates", "It breaks the gates together with"),
      asks,
    ]
      .filter(Boolean)
      .join(" "),
    fix:
      asks && row.state === "passed" && !row.reason
        ? `Answer it in \`abcd review ${row.item}\`, or take the work as it is with \`abcd land ${row.item} --push\`.`
        : fix,
  };
}

const LONGEST_QUESTION = 600;

function describeState({ row, next, ship }: HandOffFacts): { why: string; fix: string } {
  if (ship && !(row.reason && SHIP_GROUPS[ship.state] === "readyToLand")) {
    const own = ship.state === "pushing" ? `Run \`abcd ship ${row.item}\`.` : next;
    const { fix } = ship.reason ? shortReason(ship.reason, `abcd show ${row.item}`) : { fix: own };
    return { why: `ship ${ship.state}: ${SHIP_MEANING[ship.state]}.`, fix };
  }
  const { why, fix } = row.reason ? shortReason(row.reason, `abcd show ${row.item}`) : { why: "", fix: next };
  const notes = row.state === "passed" && !row.reason ? row.notes : [];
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
  /** For a hand-off: its row's fields, and the ready items that it cannot land together with. */
  readonly needs?: string | null;
  readonly fit?: Row["fit"];
  readonly evidence?: Row["evidence"];
  readonly evidencePending?: boolean;
  readonly conflictsWith?: readonly ItemId[];
  /** Only in a list of every repository. */
  readonly checkout?: string;
}

export type ReturnList = Record<"readyToLand" | "needsYou" | "working", ReturnEntry[]>;

/** What a person who comes back wants to know first. */
export function returnList({ handOffs, drain, land, schedule, entries }: Situation, now: Date): ReturnList {
  const list: ReturnList = { readyToLand: [], needsYou: [], working: [] };
  if (drain) {
    const { why, fix } = drain.reason
      ? describePause(drain.reason)
      : { why: drain.waitsUntil ? `waiting out a rate limit until ${drain.waitsUntil}.` : "running.", fix: null };
    list[fix ? "needsYou" : "working"].push({ subject: "the drain", title: null, why, next: fix });
  }
  if (schedule?.problem) {
    const { why, fix } = shortReason(schedule.problem, "abcd drain status");
    list.needsYou.push({ subject: "the schedule", title: null, why, next: fix });
  }
  if (land) {
    const entry = land.isWaitingForPush
      ? { why: "checked, and waiting for a terminal to push from.", next: `Run \`${land.command}\`.` }
      : { why: "running.", next: null };
    list[entry.next ? "needsYou" : "working"].push({ subject: "the land", title: null, ...entry });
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
      needs: row.needs,
      fit: row.fit,
      evidence: row.evidence,
      evidencePending: row.evidencePending,
      conflictsWith: (handOff.clashes ?? []).map(({ item }) => item),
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
    why: `${why} You planned to look at it again at ${next_look}.`,
    next: `Look at it, then run \`abcd checklist done ${id}\`, or set a later --next-look.`,
  };
}
