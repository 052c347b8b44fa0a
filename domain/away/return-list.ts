import type { Entry } from "../checklist/checklist.ts";
import { accountOf, groupOf, howToSettle, pauseOf, type Situation, waitsOnPerson } from "./situation.ts";
import { isBy } from "./stall.ts";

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
    const { why, fix } = drain.reason ? pauseOf(drain.reason) : { why: "running.", fix: null };
    list[fix ? "needsYou" : "working"].push({ subject: "the drain", title: null, why, next: fix });
  }
  for (const handOff of handOffs) {
    const { row, runsOn, reservation } = handOff;
    // Only the person can look whether an unconfirmed session exists.
    const group = row.state === "unconfirmed" ? "needsYou" : groupOf(handOff);
    if (!group) continue;
    const { why, fix } = accountOf(handOff);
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

function accountOfEntry(entry: Entry, now: Date): Pick<ReturnEntry, "why" | "next"> {
  const { id, state, waits_on, next_look } = entry;
  const why = waits_on ? `waiting on ${waits_on}.` : `${state}.`;
  if (waitsOnPerson(entry)) return { why, next: howToSettle(entry) };
  if (!isBy(next_look, now)) return { why, next: null };
  return {
    why: `${why} Its next look was due at ${next_look}.`,
    next: `Look at it, then run \`abcd checklist done ${id}\`, or set a later --next-look.`,
  };
}
