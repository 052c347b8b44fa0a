import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { fetchOrigin, type Origin, peekOrigin } from "../../adapters/git/fetch.ts";
import { attemptFiles, requireAttempt } from "../../adapters/home/attempts.ts";
import { movedBranches, type Sought, searchOtherBranches } from "../../adapters/origin/other-branches.ts";
import { readCommentReports, readWorkBranches } from "../../adapters/origin/reports.ts";
import { signOfLifeBranch } from "../../domain/branches.ts";
import { type AwaitedAttempt, type CommentReport, reportOfAttempt } from "../../domain/found-report.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import type { CommitId, ItemId, RequestId } from "../../domain/ids.ts";
import { awaitedAttemptOf } from "./read-report.ts";
import { holdUpIn, type PlannedSession, plannedSession, sessionStatus } from "./session.ts";
import { findStart } from "./start.ts";

/** One hand-off that waits for its report. */
export interface Watch {
  readonly request: SendRequest;
  readonly planned: PlannedSession;
  readonly attempt: AwaitedAttempt;
  /** The branch's tip when it was last found to hold no report of this attempt. */
  seenTip: CommitId | undefined;
  /** The same for all the branches that are not abcd's, as one digest. */
  seenOthers: string | undefined;
  /** Its hand-off has been told of a sign of life. A new worker tells it once more. */
  hasStarted: boolean;
}

/** Something that a hand-off should look at. */
export interface News {
  readonly watch: Watch;
  /** False for a mere sign of life, after which the wait goes on. */
  readonly endsWait: boolean;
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
  return {
    request,
    attempt: await awaitedAttemptOf(request.id),
    planned,
    seenTip: undefined,
    seenOthers: undefined,
    hasStarted: false,
  };
}

/** What origin has for one repository's watches: one `ls-remote`, and a fetch only if a branch has moved. */
export async function newsOnOrigin(checkout: Checkout, watches: readonly Watch[]): Promise<News[]> {
  const peeked = await peekOrigin(checkout);
  const news = await newsOnOwnBranches(checkout, peeked, watches);
  const reported = new Set(news.flatMap(({ watch, endsWait }) => (endsWait ? [watch] : [])));
  const silent = watches.filter((watch) => !reported.has(watch));
  return [...news, ...(await newsOnOtherBranches(checkout, peeked, silent))];
}

async function newsOnOwnBranches(checkout: Checkout, peeked: Origin, watches: readonly Watch[]): Promise<News[]> {
  const moved = watches.filter(
    ({ request, planned: { plan }, seenTip, hasStarted }) =>
      peeked.branches.get(plan.branch) !== seenTip ||
      (!hasStarted && peeked.branches.has(signOfLifeBranch(plan.branch, request.id))),
  );
  if (moved.length === 0) return [];
  const origin = await fetchOrigin(checkout, peeked);
  const items = moved.map(({ request }) => request.item);
  const branches = new Map((await readWorkBranches(checkout.root, origin, items)).map((each) => [each.name, each]));
  const news: News[] = [];
  for (const watch of moved) {
    const { branch: name } = watch.planned.plan;
    const branch = branches.get(name);
    if (reportOfAttempt(watch.attempt, branch?.found, [])) news.push({ watch, endsWait: true });
    else if (!watch.hasStarted && (await findStart(checkout.root, origin, watch.request, name)))
      news.push({ watch, endsWait: false });
    else watch.seenTip = branch?.tip;
  }
  return news;
}

async function newsOnOtherBranches(checkout: Checkout, peeked: Origin, watches: readonly Watch[]): Promise<News[]> {
  const soughtOf = ({ request, planned: { plan } }: Watch): Sought => ({
    item: request.item,
    attempt: request.id,
    branch: plan.branch,
    otherTips: plan.otherTips,
  });
  const digest = createHash("sha256")
    .update(movedBranches(peeked, watches.map(soughtOf)).join())
    .digest("hex");
  const behind = watches.filter(({ seenOthers }) => seenOthers !== digest);
  const { branches, isWhole } = await searchOtherBranches(checkout, peeked, behind.map(soughtOf));
  for (const watch of behind) if (isWhole && !branches.has(watch.request.id)) watch.seenOthers = digest;
  return behind.flatMap((watch) => (branches.has(watch.request.id) ? [{ watch, endsWait: true }] : []));
}

/** The reports on the tracking issue: one forge call. */
export async function newsByComment(checkout: Checkout, watches: readonly Watch[]): Promise<News[]> {
  const comments: CommentReport[] = [];
  for (const issue of new Set(watches.map(({ planned }) => planned.plan.trackingIssue)))
    comments.push(...(await readCommentReports(checkout, issue)));
  const about = (item: ItemId): CommentReport[] => comments.filter(({ report }) => report.item === item);
  return watches.flatMap((watch) =>
    reportOfAttempt(watch.attempt, undefined, about(watch.request.item)) ? [{ watch, endsWait: true }] : [],
  );
}

export async function newsFromHost(watch: Watch): Promise<News[]> {
  const status = await sessionStatus(watch.planned);
  const { state } = status;
  const heldUpBy = holdUpIn(watch.planned, status)?.reason.code;
  if (state === "unknown" && !heldUpBy) return [];
  const heard = await attemptFiles.read(watch.request.id, "holdUp");
  const isNews = state === "ended" || (state === "running" && !watch.hasStarted) || heldUpBy !== heard?.code;
  return isNews ? [{ watch, endsWait: state === "ended" }] : [];
}
