import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { fetchOrigin, peekOrigin } from "../../adapters/git/fetch.ts";
import { requireAttempt } from "../../adapters/home/attempts.ts";
import { readCommentReports, readWorkBranches } from "../../adapters/origin/reports.ts";
import { type AwaitedAttempt, type CommentReport, reportOfAttempt } from "../../domain/found-report.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import type { CommitId, ItemId, RequestId } from "../../domain/ids.ts";
import { awaitedAttemptOf } from "./read-report.ts";
import { type PlannedSession, plannedSession, sessionStatus } from "./session.ts";

/** One hand-off that waits for its report. */
export interface Watch {
  readonly request: SendRequest;
  readonly planned: PlannedSession;
  readonly attempt: AwaitedAttempt;
  /** The branch's tip when it was last found to hold no report of this attempt. */
  seenTip: CommitId | undefined;
}

/** How often to look for this attempt's report. Refuses one that has not been launched. */
export async function pollOfLaunched(id: RequestId): Promise<number> {
  return (await requireAttempt(id, "launch")).plan.pollMs;
}

/** False once its checkout has been moved or removed, even if something has made the folder again. */
export function isInPlace({ planned }: Watch): boolean {
  const { root, gitFolder } = planned.context.checkout;
  return existsSync(join(root, ".git")) && existsSync(gitFolder);
}

/** It shares the checkout of any of `others` that has the same, so a thousand watches start no more processes than one. */
export async function openWatch(request: SendRequest, others: readonly Watch[]): Promise<Watch> {
  const sibling = others.find((other) => other.request.checkout === request.checkout);
  const planned = await plannedSession(request, sibling?.planned.context.checkout);
  return { request, attempt: await awaitedAttemptOf(request.id), planned, seenTip: undefined };
}

/** Of one repository's watches, those whose branch has their report: one `ls-remote`, and a fetch only if a branch has moved. */
export async function reportedOnBranch(checkout: Checkout, watches: readonly Watch[]): Promise<Watch[]> {
  const peeked = await peekOrigin(checkout);
  const moved = watches.filter(({ planned, seenTip }) => peeked.branches.get(planned.plan.branch) !== seenTip);
  if (moved.length === 0) return [];
  const origin = await fetchOrigin(checkout, peeked);
  const items = moved.map(({ request }) => request.item);
  const branches = new Map((await readWorkBranches(checkout.root, origin, items)).map((each) => [each.name, each]));
  return moved.filter((watch) => {
    const branch = branches.get(watch.planned.plan.branch);
    const isReported = reportOfAttempt(watch.attempt, branch?.found, []) !== undefined;
    if (!isReported) watch.seenTip = branch?.tip;
    return isReported;
  });
}

/** Those whose report is on the tracking issue: one forge call. */
export async function reportedByComment(checkout: Checkout, watches: readonly Watch[]): Promise<Watch[]> {
  const comments: CommentReport[] = [];
  for (const issue of new Set(watches.map(({ planned }) => planned.plan.trackingIssue)))
    comments.push(...(await readCommentReports(checkout, issue)));
  const about = (item: ItemId): CommentReport[] => comments.filter(({ report }) => report.item === item);
  return watches.filter(({ request, attempt }) => reportOfAttempt(attempt, undefined, about(request.item)));
}

export async function hasSessionEnded({ planned }: Watch): Promise<boolean> {
  return (await sessionStatus(planned)).state === "ended";
}
