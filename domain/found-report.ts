import type { ItemId } from "./ids.ts";
import { parseReport, type Report } from "./report.ts";

/** Something at a place where reports arrive. Its id is a blob's or a comment's, and changes when the report does. */
export type FoundReport =
  | { readonly id: string; readonly report: Report; readonly problem?: undefined }
  | { readonly id: string; readonly report?: undefined; readonly problem: string }
  | { readonly id: string; readonly report?: undefined; readonly problem?: undefined };

const SALVAGED = "salvaged-";

/** Stands where the report would, for work that was taken without one. */
export function withoutReport(tip: string): FoundReport {
  return { id: SALVAGED + tip };
}

export function standsForNoReport(id: string | undefined): boolean {
  return id?.startsWith(SALVAGED) === true;
}

export interface CommentReport {
  readonly id: string;
  readonly report: Report;
  readonly postedAt: string;
  /** The Actions bot speaks for anyone who can run a workflow, so it counts only for a matching attempt. */
  readonly needsAttempt: boolean;
}

export interface AwaitedAttempt {
  readonly id: string;
  readonly startedAt: string;
  /** The report that the branch held before the launch. */
  readonly priorReport: string | null;
}

export function branchReport(id: string, text: string | undefined, item: ItemId): FoundReport {
  const report = text === undefined ? { problem: "it is too large" } : parseReport(text);
  if ("problem" in report) return { id, problem: report.problem };
  if (report.item !== item) return { id, problem: "it names another item than its branch" };
  if (report.channel !== "branch") return { id, problem: "its channel is not branch" };
  return { id, report };
}

export function commentReport(comment: {
  id: number | string;
  body: string;
  updatedAt: string;
  author: "maintainer" | "actions" | "outsider";
}): CommentReport | undefined {
  if (comment.author === "outsider") return undefined;
  const report = parseReport(comment.body);
  if ("problem" in report || report.channel !== "issue-comment") return undefined;
  return {
    id: `comment-${comment.id}`,
    // Its work never reached origin, whatever state it claims.
    report: { ...report, state: "stopped" },
    postedAt: comment.updatedAt,
    needsAttempt: comment.author === "actions",
  };
}

/** The report that ends this attempt's wait, if there is one. */
export function reportOfAttempt(
  attempt: AwaitedAttempt,
  onBranch: FoundReport | undefined,
  comments: readonly CommentReport[],
): FoundReport | undefined {
  const isNew =
    onBranch && onBranch.id !== attempt.priorReport && (onBranch.report?.attempt ?? attempt.id) === attempt.id;
  const posted = comments.filter(({ report, postedAt, needsAttempt }) =>
    report.attempt
      ? report.attempt === attempt.id
      : !needsAttempt && Date.parse(postedAt) >= Date.parse(attempt.startedAt),
  );
  return latestReport([...(isNew ? [onBranch] : []), ...posted]);
}

/** The later `finished_at` wins. A tie goes to the first, so callers put the branch's first. */
export function latestReport(found: readonly FoundReport[]): FoundReport | undefined {
  const time = ({ report }: FoundReport): number => (report ? Date.parse(report.finishedAt) : 0);
  return found.toSorted((a, b) => time(b) - time(a))[0];
}
