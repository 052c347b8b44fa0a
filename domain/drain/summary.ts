import type { Row } from "../hand-off/row.ts";
import { isOpenState, type State } from "../hand-off/states.ts";
import type { Stray } from "../ledger/strays.ts";
import type { Reason } from "../refusal.ts";
import { listSome, pluralise, utcSeconds } from "../text.ts";
import { describeTotal, dollars, type Total } from "../usage.ts";
import type { Disposition } from "./disposition.ts";
import type { DrainLimit, DrainProgress, TurnResult } from "./progress.ts";
import type { ScheduleFacts } from "./schedule.ts";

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
  readonly row?: Row;
  readonly isRunning: boolean;
  readonly isAccepted?: boolean;
}

/** Why a drain has not come to its remaining issues; null while it still may. */
export function whyUnreached({ state, reason }: DrainProgress, limit: DrainLimit | undefined): string | null {
  if (reason?.code === "budget-spent") return "The drain reached its --budget first.";
  if (state === "stopped") return "The drain was stopped first.";
  if (limit) return `The drain reached its ${limit} first.`;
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

/** Its usage is that of its own sessions. */
export interface DrainAccount extends Pick<DrainProgress, "state" | "reason">, Total {
  readonly waiting: NonNullable<DrainProgress["waiting"]> | null;
  readonly budget: number | null;
  readonly sessions: number;
  readonly loosened: readonly string[];
  readonly counts: Readonly<Record<SummaryGroup, number>>;
  readonly issues: readonly (SummaryEntry & Total)[];
  readonly strays: readonly Stray[];
}

/** `scheduled` where there is a schedule, and no drain to tell of. */
export interface DrainSummary extends Omit<DrainAccount, "state"> {
  readonly state: DrainAccount["state"] | "scheduled";
  readonly allLaunched: boolean;
  readonly schedule: ScheduleFacts | null;
}

/** What passed, what needs the person, and what it cost. */
export function describeLead(account: Omit<DrainSummary, "allLaunched" | "schedule">): string {
  const { issues, sessions, budget } = account;
  const line = (label: string, wanted: (entry: SummaryEntry) => boolean): string =>
    `${label}: ${listSome(issues.filter(wanted).map(({ id }) => id)) || "nothing"}.`;
  const details = [
    account.usage?.usd != null && pluralise(sessions, "session"),
    budget !== null && `the budget is ${dollars(budget)}`,
  ].filter(Boolean);
  const cost = `${describeTotal(account)}${details.length > 0 ? ` (${details.join("; ")})` : ""}.`;
  const lines = [
    line("Passed", ({ result }) => result === "passed" || result === "landed"),
    line("Needs you", ({ group }) => group === "needsYou"),
    ...(sessions > 0 ? [`Cost: ${cost}`] : []),
  ];
  const hasNews = sessions > 0 || account.counts.needsYou > 0;
  return [headline(account), ...(hasNews ? lines : [])].join("\n");
}

function headline({
  state,
  reason,
  waiting,
  counts,
}: Pick<DrainSummary, "state" | "reason" | "waiting" | "counts">): string {
  const untaken = counts.notTaken + counts.passedOver;
  if (waiting) return `The drain is waiting out a rate limit, until ${utcSeconds(new Date(waiting.until))}.`;
  if (state === "paused" && reason) return `The drain is paused. ${reason.message}`;
  if (state !== "finished" || untaken === 0) return `The drain is ${state}.`;
  const why = reason ? ` ${reason.code === "budget-spent" ? "" : "It was paused: "}${reason.message}` : "";
  return `The drain has ended without taking ${pluralise(untaken, "eligible issue")}.${why}`;
}

export const ALL_LAUNCHED =
  "The drain has nothing left to launch. Hosted sessions go on if you shut this computer, and their work is checked when it wakes.";

export function describeLoosened(loosened: readonly string[]): string {
  return loosened.length > 0 ? `LOOSENED: this repository's drain rule also takes ${loosened.join(", ")}.` : "";
}
