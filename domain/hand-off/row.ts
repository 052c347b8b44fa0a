import type { Evidence } from "../evidence/evidence.ts";
import type { FoundReport } from "../found-report.ts";
import type { CommitId, ItemId } from "../ids.ts";
import { needsIn } from "../needs.ts";
import { type Reason, reasonFor } from "../refusal.ts";
import type { Report } from "../report.ts";
import type { Dropped } from "../reservation.ts";
import type { Total } from "../usage.ts";
import { type Progress, type ReportSummary, whyStopped } from "./progress.ts";
import { isOpenState } from "./states.ts";

/** The public shape of `list`, `show`, `send`, `wait` and `collect`. */
export interface Row extends Omit<Progress, "request" | "reportId" | "updatedAt" | "needs" | "startedAt">, Total {
  readonly updatedAt: string | null;
  readonly needs: string | null;
  readonly fit: Fit | null;
  readonly startedAt: string | null;
  readonly leftovers: Leftovers | null;
  /** Null until it is known, which can be after the work has passed. */
  readonly evidence: Evidence | null;
  readonly evidencePending: boolean;
}

/** Work that a session did and did not hand back. */
export interface Leftovers {
  readonly commits: number;
  /** Changed and not committed. Only a session on this computer has any. */
  readonly files: number;
  /** Null for work that is only in the session's clone. */
  readonly branch: string | null;
}

/** What only this repository's own records can add. */
const NOT_YET_READ = {
  fit: null,
  leftovers: null,
  evidence: null,
  evidencePending: false,
  usage: null,
  usageLeavesOut: null,
};

/** `behind`: the default branch has moved, and the work still applies. */
export type Fit = "current" | "behind" | "conflicts";

export interface Run {
  readonly progress: Progress;
  readonly isOpen: boolean;
  /** Why an open run is not getting on, such as a step that keeps failing. */
  readonly stall?: Reason;
}

/** What origin and the forge say of an item. */
export interface RemoteFacts {
  readonly title: string | null;
  readonly branch: string | null;
  readonly connector: string | null;
  readonly found: FoundReport | undefined;
  /** The tip of the session's work. */
  readonly tip?: CommitId;
  /** That work is to be checked, or has been: it was handed back, or salvaged here. */
  readonly isTaken?: boolean;
  /** When the live reservation was claimed and when it lapses, and whether this checkout holds it. */
  readonly reservation: { readonly since: string; readonly until: string; readonly isMine: boolean } | undefined;
  readonly isLanded: boolean;
  readonly dropped?: Pick<Dropped, "at" | "why">;
  /** What has changed there since the work was sent or checked. */
  readonly notes?: readonly string[];
}

export function summaryOf({ state, channel, finishedAt, summary, kind, blame, retryAt }: Report): ReportSummary {
  return { state, channel, finishedAt, summary, kind, blame, retryAt };
}

/** One row from the newest run and the remote. Either may be missing. */
export function rowOf(item: ItemId, run: Run | undefined, remote: RemoteFacts | undefined): Row {
  const row = newerRow(item, run, remote);
  const dropped = !run?.isOpen && row.state !== "landed" && remote?.dropped;
  if (dropped)
    return {
      ...row,
      state: "dropped",
      reason: null,
      notes: dropped.why ? [`Why it was dropped: ${dropped.why}`] : [],
      updatedAt: dropped.at,
    };
  // A run of release 0.1.0 did not record what its report asks.
  const asked =
    run && run.progress.needs === undefined && remote?.found?.id === run.progress.reportId && remote.found.report;
  const needs = asked ? needsIn(asked.body) : row.needs;
  return { ...row, needs, notes: [...new Set([...row.notes, ...(remote?.notes ?? [])])] };
}

/** Evidence is of one commit, and counts while that is the row's. It has no result until its runs have been made. */
export function withEvidence(row: Row, evidence: { commit: CommitId; result?: Evidence } | undefined): Row {
  const isCurrent = evidence?.commit === row.landing?.commit && (row.state === "passed" || row.state === "landed");
  return evidence && isCurrent ? { ...row, evidence: evidence.result ?? null, evidencePending: !evidence.result } : row;
}

function newerRow(item: ItemId, run: Run | undefined, remote: RemoteFacts | undefined): Row {
  if (!run) return remoteRow(item, remote);
  const own = runRow(run);
  if (run.isOpen || !remote) return own;
  const { found, reservation } = remote;
  const theirs = { ...remoteRow(item, remote), title: own.title ?? remote.title };
  if (found && found.id !== run.progress.reportId && !isOlder(found, own)) {
    const isLate = found.report?.attempt === own.attempt;
    return isLate ? { ...theirs, session: own.session, startedAt: own.startedAt, timeline: own.timeline } : theirs;
  }
  if (remote.isLanded) return { ...own, state: "landed", reason: null };
  return reservation && !reservation.isMine && !found ? theirs : own;
}

/** This checkout holds the item and no report has come, yet no workflow waits for one. */
export function isUnattended(item: ItemId, run: Run | undefined, remote: RemoteFacts | undefined): boolean {
  if (!remote?.reservation?.isMine) return false;
  const { state, reason } = rowOf(item, run, remote);
  return run ? reason?.code === "terminated" || (reason?.code === "folder-gone" && !run.isOpen) : state === "working";
}

function isOlder({ report }: FoundReport, own: Row): boolean {
  // A report of another attempt from before this run began, such as an old comment, is history and no news.
  const began = own.timeline[0]?.at;
  if (!report || !began || report.attempt === own.attempt || own.branch === null) return false;
  return Date.parse(report.finishedAt) < Date.parse(began) - 1000;
}

function runRow({ progress, isOpen, stall }: Run): Row {
  const { item, title, connector, attempt, branch, session, report, landing, notes, timeline, updatedAt } = progress;
  const wasCutOff = !isOpen && isOpenState(progress.state);
  return {
    item,
    title,
    state: wasCutOff ? "cancelled" : progress.state,
    reason: wasCutOff ? reasonFor("terminated", { item }) : (stall ?? progress.reason),
    connector,
    attempt,
    branch,
    session,
    report,
    landing,
    deadline: wasCutOff ? null : progress.deadline,
    notes,
    timeline,
    updatedAt,
    needs: progress.needs ?? null,
    startedAt: progress.startedAt ?? null,
    ...NOT_YET_READ,
  };
}

function remoteRow(item: ItemId, remote: RemoteFacts | undefined): Row {
  const report = remote?.found?.report;
  return {
    item,
    title: remote?.title ?? null,
    ...remoteState(item, remote),
    connector: remote?.connector ?? null,
    attempt: report?.attempt ?? null,
    branch: remote?.branch ?? null,
    session: null,
    report: report ? summaryOf(report) : null,
    needs: report ? needsIn(report.body) : null,
    startedAt: null,
    ...NOT_YET_READ,
    landing: null,
    deadline: null,
    notes: [],
    timeline: [],
    updatedAt: report?.finishedAt ?? remote?.reservation?.since ?? null,
  };
}

function remoteState(item: ItemId, remote: RemoteFacts | undefined): Pick<Row, "state" | "reason"> {
  const found = remote?.found;
  if (remote?.isLanded) return { state: "landed", reason: null };
  if (remote?.isTaken || found?.report?.state === "handed-back") return { state: "handed-back", reason: null };
  const stoppedAt = found?.report ? Date.parse(found.report.finishedAt) : 0;
  const isReservedAnew = remote?.reservation && Date.parse(remote.reservation.since) > stoppedAt;
  if (found?.problem)
    return { state: "refused", reason: reasonFor("report-unreadable", { item, problem: found.problem }) };
  if (isReservedAnew) return { state: "working", reason: null };
  return found
    ? { state: "stopped", reason: whyStopped(item, found.report ?? {}) }
    : { state: "unknown", reason: null };
}

export interface AttemptSummary extends Pick<Row, "state" | "reason" | "connector" | "session"> {
  readonly attempt: string;
  readonly startedAt: string | null;
}

type RunSummary = Pick<Row, "attempt" | "state" | "reason" | "connector" | "session" | "timeline">;

/** One entry for each attempt, given an item's runs, oldest first. A later `collect` of an attempt has the last word on it. */
export function attemptsOf(accounts: readonly RunSummary[]): AttemptSummary[] {
  const attempts = new Map<string, AttemptSummary>();
  for (const { attempt, state, reason, connector, session, timeline } of accounts) {
    if (!attempt) continue;
    const earlier = attempts.get(attempt);
    const startedAt = earlier?.startedAt ?? timeline[0]?.at ?? null;
    const known = session ?? earlier?.session ?? null;
    attempts.set(attempt, { attempt, state, reason, connector, session: known, startedAt });
  }
  return [...attempts.values()];
}
