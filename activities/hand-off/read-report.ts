import { openCheckout } from "../../adapters/git/checkout.ts";
import { fetchOrigin } from "../../adapters/git/fetch.ts";
import { attemptFiles, lastLaunches, readAttempt, requireAttempt } from "../../adapters/home/attempts.ts";
import { journal } from "../../adapters/home/request-files.ts";
import { searchOtherBranches } from "../../adapters/origin/other-branches.ts";
import { isTaken, keepHandedBack, readCommentReports, readWorkBranches } from "../../adapters/origin/reports.ts";
import { readItemWork, takeWork } from "../../adapters/origin/taken.ts";
import { readPublishedProject } from "../../adapters/project/project.ts";
import { maskText } from "../../adapters/scan/text.ts";
import { parseWipBranch } from "../../domain/branches.ts";
import { type AwaitedAttempt, type CommentReport, reportOfAttempt } from "../../domain/found-report.ts";
import { noteOnOtherBranch, noteOnSalvage } from "../../domain/hand-off/notes.ts";
import type { Progress } from "../../domain/hand-off/progress.ts";
import type { CollectRequest, SendRequest } from "../../domain/hand-off/request.ts";
import { summaryOf } from "../../domain/hand-off/row.ts";
import { type CommitId, RequestId } from "../../domain/ids.ts";
import { needsIn } from "../../domain/needs.ts";
import { asRefusal, isRefusal, isTransient, refusal } from "../../domain/refusal.ts";
import type { Report } from "../../domain/report.ts";
import { plannedSession, sessionStatus } from "./session.ts";
import { findStart, noteStart } from "./start.ts";

export interface ReceivedReport {
  readonly report: NonNullable<Progress["report"]>;
  readonly reportId: string;
  readonly needs?: string | null;
  readonly startedAt?: string;
  /** Where the host had the session push to another branch. */
  readonly branch?: string;
}

/** The session is alive, and has not reported. */
export interface SignOfLife {
  readonly report?: undefined;
  readonly startedAt: string;
}

export async function awaitedAttemptOf(id: RequestId): Promise<AwaitedAttempt> {
  const { plan, launch } = await requireAttempt(id, "launch");
  return { id, startedAt: launch.startedAt, priorReport: plan.priorReport };
}

/** This attempt's report, read from the remote; null while nothing has been heard, and the session may yet send one. */
export async function readReport(request: SendRequest): Promise<ReceivedReport | SignOfLife | null> {
  const planned = await plannedSession(request);
  const { checkout, branch, item } = planned.context;
  // Asked first: a session that had ended before the look can have pushed nothing after it.
  const status = await sessionStatus(planned);
  const attempt = await awaitedAttemptOf(request.id);
  const origin = await fetchOrigin(checkout);
  const own = (await readWorkBranches(checkout.root, origin, [item])).find(({ name }) => name === branch);
  const sought = { item, attempt: request.id, branch, otherTips: planned.plan.otherTips };
  const onOrigin = reportOfAttempt(attempt, own?.found, [])
    ? own
    : (await searchOtherBranches(checkout, origin, [sought])).branches.get(request.id);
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
  const startedAt =
    (await findStart(checkout.root, origin, request, branch)) ??
    (found || status.state === "running" ? await noteStart(request.id, found?.report?.finishedAt) : undefined);
  // So that work with no report outlasts its branch too.
  if (!found && startedAt && own && !own.found)
    await takeWork(checkout, origin, item, { name: own.name, tip: own.tip });
  if (!found && status.state === "ended") {
    const ended = refusal("session-ended", { item }, status.detail);
    throw status.retryAt === undefined ? ended : ended.blaming("host").limitedUntil(status.retryAt);
  }
  if (!found) return startedAt ? { startedAt } : null;

  const from = found === onOrigin?.found ? onOrigin : undefined;
  const work = from && found.report?.state === "handed-back" ? from : undefined;
  if (from && (work || from !== own)) await takeWork(checkout, origin, item, { name: from.name, tip: from.tip });
  else if (from) await keepHandedBack(checkout.root, item, from.tip);
  if (!found.report) throw refusal("report-unreadable", { item, problem: found.problem ?? "" });
  const name = from?.name ?? branch;
  await recordReport(request.id, name, work?.tip, found.report);
  return {
    ...(await factsOf(found.report)),
    reportId: found.id,
    startedAt,
    ...(name === branch ? {} : { branch: name }),
  };
}

/** The first step of a run that starts at collect: takes up the work that the person named, whoever sent it. */
export async function adopt(request: CollectRequest): Promise<Partial<Progress>> {
  const { id, item, branch, tip, session, startedAt, salvage, adopt: isAdopted } = request;
  const checkout = await openCheckout(request.checkout);
  const origin = await fetchOrigin(checkout);
  const consent = salvage || isAdopted ? { salvage, adopt: isAdopted } : undefined;
  await takeWork(checkout, origin, item, { name: branch, tip, consent });
  const work = (await readItemWork(checkout, origin, [item])).get(item);
  if (work?.tip !== tip || !isTaken(work)) throw refusal("nothing-to-collect", { item });

  const report = work.found?.report;
  await recordReport(id, branch, tip, report);
  const { connectors } = await readPublishedProject(checkout.root, origin);
  const launched = (await lastLaunches(checkout, [item])).get(item);
  // Work with no report, or on a branch of the host's, is taken for the last session's.
  const attempt = report ? report.attempt : launched?.id;
  const sentTo = launched && launched.id === attempt ? (await readAttempt(launched.id)).plan?.connector : undefined;
  return {
    ...(report && (await factsOf(report))),
    reportId: work.found?.id ?? null,
    title: request.title && (await maskText(request.title)),
    connector: connectors.find(({ wipPrefix }) => wipPrefix === work.prefix)?.name ?? sentTo ?? null,
    attempt: attempt ?? null,
    branch,
    session,
    startedAt,
    notes: [
      ...(parseWipBranch(branch) ? [] : [noteOnOtherBranch(branch)]),
      ...(report?.state === "handed-back"
        ? []
        : [noteOnSalvage(report ? "the session had stopped" : "it came with no report")]),
    ],
  };
}

function recordReport(
  id: RequestId,
  branch: string,
  tip: CommitId | undefined,
  report: Report | undefined,
): Promise<void> {
  const { kind, base, attempt } = report ?? {};
  return attemptFiles.write(id, "report", { branch, tip, kind, base, attempt: RequestId.safeParse(attempt).data });
}

async function factsOf(report: Report): Promise<Pick<ReceivedReport, "report" | "needs">> {
  const needs = needsIn(report.body);
  return {
    report: summaryOf({ ...report, summary: await maskText(report.summary) }),
    needs: needs && (await maskText(needs)),
  };
}
