import { openCheckout } from "../../adapters/git/checkout.ts";
import { fetchOrigin } from "../../adapters/git/fetch.ts";
import { attemptFiles, requireAttempt } from "../../adapters/home/attempts.ts";
import { journal } from "../../adapters/home/request-files.ts";
import { keepHandedBack, readCommentReports, readWorkBranches } from "../../adapters/origin/reports.ts";
import { readPublishedProject } from "../../adapters/project/project.ts";
import { maskText } from "../../adapters/scan/text.ts";
import {
  type AwaitedAttempt,
  type CommentReport,
  type FoundReport,
  reportOfAttempt,
} from "../../domain/found-report.ts";
import type { Progress } from "../../domain/hand-off/progress.ts";
import type { CollectRequest, SendRequest } from "../../domain/hand-off/request.ts";
import { summaryOf } from "../../domain/hand-off/row.ts";
import { type CommitId, RequestId } from "../../domain/ids.ts";
import { needsIn } from "../../domain/needs.ts";
import { asRefusal, isRefusal, isTransient, refusal } from "../../domain/refusal.ts";
import type { Report } from "../../domain/report.ts";
import { plannedSession, sessionStatus } from "./session.ts";

export interface ReceivedReport {
  readonly report: NonNullable<Progress["report"]>;
  readonly reportId: string;
  readonly needs?: string | null;
}

export async function awaitedAttemptOf(id: RequestId): Promise<AwaitedAttempt> {
  const { plan, launch } = await requireAttempt(id, "launch");
  return { id, startedAt: launch.startedAt, priorReport: plan.priorReport };
}

/** This attempt's report, read from the remote; null while there is none and the session may yet send one. */
export async function readReport(request: SendRequest): Promise<ReceivedReport | null> {
  const planned = await plannedSession(request);
  const { checkout, branch, item } = planned.context;
  // Asked first: a session that had ended before the look can have pushed nothing after it.
  const status = await sessionStatus(planned);
  const attempt = await awaitedAttemptOf(request.id);
  const origin = await fetchOrigin(checkout);
  const onOrigin = (await readWorkBranches(checkout.root, origin, [item])).find(({ name }) => name === branch);
  const comments = await readCommentReports(checkout, planned.plan.trackingIssue).catch(
    async (error: unknown): Promise<CommentReport[]> => {
      const { reason } = asRefusal(error);
      const mayPass = isTransient(reason) || isRefusal(error, "forge-rate-limited");
      if (mayPass && !reportOfAttempt(attempt, onOrigin?.found, [])) throw refusal("forge-unread", {}, reason.message);
      await journal(request.id, `The tracking issue could not be read: ${reason.message}`);
      return [];
    },
  );
  const found = reportOfAttempt(
    attempt,
    onOrigin?.found,
    comments.filter(({ report }) => report.item === item),
  );
  if (!found && status.state === "ended") throw refusal("session-ended", { item }, status.detail);
  return found ? recordReport(request, branch, found === onOrigin?.found ? onOrigin.tip : undefined, found) : null;
}

/** The first step of a run that starts at collect: takes up a handed-back branch, whoever sent it. */
export async function adopt(
  request: CollectRequest,
): Promise<ReceivedReport & Pick<Progress, "title" | "connector" | "attempt" | "branch" | "session">> {
  const { item, branch, tip, session } = request;
  const checkout = await openCheckout(request.checkout);
  const origin = await fetchOrigin(checkout);
  const [pinned] = await readWorkBranches(checkout.root, { ...origin, branches: new Map([[branch, tip]]) });
  if (!pinned?.found?.report) throw refusal("nothing-to-collect", { item });
  const { connectors } = await readPublishedProject(checkout.root, origin);
  return {
    ...(await recordReport(request, branch, tip, pinned.found)),
    title: request.title && (await maskText(request.title)),
    connector: connectors.find(({ wipPrefix }) => wipPrefix === pinned.prefix)?.name ?? null,
    attempt: pinned.found.report.attempt ?? null,
    branch,
    session,
  };
}

async function recordReport(
  { id, item, checkout }: SendRequest | CollectRequest,
  branch: string,
  tip: CommitId | undefined,
  found: FoundReport,
): Promise<ReceivedReport> {
  if (tip) await keepHandedBack(checkout, item, tip);
  if (!found.report) throw refusal("report-unreadable", { item, problem: found.problem });
  const report: Report = { ...found.report, summary: await maskText(found.report.summary) };
  const { state, kind, base } = report;
  const [work, attempt] = [state === "handed-back" ? tip : undefined, RequestId.safeParse(report.attempt).data];
  await attemptFiles.write(id, "report", { branch, tip: work, kind, base, attempt });
  const needs = needsIn(report.body);
  return { report: summaryOf(report), reportId: found.id, needs: needs && (await maskText(needs)) };
}
