import type { Row } from "../hand-off/row.ts";
import { isOpenState, type State } from "../hand-off/states.ts";
import type { Stray } from "../ledger/strays.ts";
import type { Reason } from "../refusal.ts";
import type { Disposition } from "./disposition.ts";
import type { DrainLimit, DrainProgress, TurnResult } from "./progress.ts";

export type SummaryGroup = "done" | "needsYou" | "inProgress" | "passedOver" | "notTaken" | "left";

/** One open issue in a drain's summary. */
export interface SummaryEntry extends Pick<Disposition, "id" | "reason"> {
  readonly outcome: string;
  readonly rule: string;
  readonly group: SummaryGroup;
  /** What came of it: its hand-off's state, or what the drain did. Null for an issue that it has not come to. */
  readonly result: State | TurnResult["is"] | null;
  readonly why: string | null;
  readonly landing: string | null;
  readonly next: string | null;
  /** What its report asks of the person. */
  readonly needs: string | null;
}

interface IssueProgress {
  readonly taking: TurnResult | undefined;
  /** The set-up's fault that ended its last hand-off, if the drain has not come back to it. */
  readonly putBackFor: Reason | undefined;
  readonly row: Row | undefined;
  readonly isRunning: boolean;
  readonly isAccepted?: boolean;
}

/** Why a drain has not come to its remaining issues; null while it still may. */
export function whyUnreached({ state, reason }: DrainProgress, limit: DrainLimit | undefined): string | null {
  if (limit) return `The drain reached its ${limit} first.`;
  if (state === "stopped") return "The drain was stopped first.";
  return state === "finished" ? `The drain ended first${reason ? ", while it was paused" : ""}.` : null;
}

export function summaryEntry(
  disposition: Pick<SummaryEntry, "id" | "outcome" | "rule" | "reason">,
  { taking, putBackFor, row, isRunning, isAccepted }: IssueProgress,
  unreached: string | null,
): SummaryEntry {
  const { id } = disposition;
  const entry = { ...disposition, result: null, why: null, landing: null, next: null, needs: row?.needs ?? null };
  if (disposition.outcome !== "eligible") return { ...entry, group: "left" };
  if (!taking) {
    const why = [putBackFor && `It was put back: ${putBackFor.message.split("\n")[0]}`, unreached];
    return { ...entry, group: "notTaken", why: why.filter(Boolean).join(" ") || null };
  }
  if (taking.is === "waiting" && !unreached) return { ...entry, group: "notTaken", result: taking.is, why: taking.why };
  if (taking.is === "passed-over" || taking.is === "waiting")
    return { ...entry, group: "passedOver", result: "passed-over", why: taking.why };
  if (taking.is !== "sent")
    return { ...entry, group: "needsYou", result: taking.is, why: taking.why, next: `abcd send ${id}` };
  const result = row?.state ?? "checking";
  if (result === "landed" || result === "dropped") return { ...entry, group: "done", result };
  const landing = result === "passed" ? row?.landing?.branch : undefined;
  if (landing && (row?.reason || (entry.needs && !isAccepted)))
    return {
      ...entry,
      group: "needsYou",
      result,
      landing,
      why: row?.reason?.message.split("\n")[0] ?? null,
      next: `abcd review ${id}`,
    };
  if (landing) return { ...entry, group: "done", result, landing, next: `abcd land ${id} --push` };
  if (isRunning || isOpenState(result)) return { ...entry, group: "inProgress", result, next: `abcd wait ${id}` };
  const next = result === "handed-back" ? `abcd collect ${id}` : `abcd show ${id}`;
  return { ...entry, group: "needsYou", result, why: row?.reason?.message.split("\n")[0] ?? null, next };
}

export function countGroups(entries: readonly SummaryEntry[]): Record<SummaryGroup, number> {
  const counts = { done: 0, needsYou: 0, inProgress: 0, passedOver: 0, notTaken: 0, left: 0 };
  for (const { group } of entries) counts[group]++;
  return counts;
}

export interface DrainSummary extends Pick<DrainProgress, "state" | "reason"> {
  readonly loosened: readonly string[];
  readonly allLaunched: boolean;
  readonly counts: Readonly<Record<SummaryGroup, number>>;
  readonly issues: readonly SummaryEntry[];
  readonly strays: readonly Stray[];
}

export const ALL_LAUNCHED =
  "Nothing is left for it to launch. Hosted sessions go on if you shut this computer, and their work is checked when it wakes.";

export function describeLoosened(loosened: readonly string[]): string {
  return loosened.length > 0 ? `LOOSENED: this repository's drain rule also takes ${loosened.join(", ")}.` : "";
}
