import { type Checkout, openCheckout } from "../../adapters/git/checkout.ts";
import { fetchOrigin, type Origin } from "../../adapters/git/fetch.ts";
import { attemptFiles, lastLaunches, readAttempt, requireAttempt } from "../../adapters/home/attempts.ts";
import { journal, storeRefusal } from "../../adapters/home/request-files.ts";
import type { SessionStatus } from "../../adapters/hosts/host.ts";
import { searchOtherBranches } from "../../adapters/origin/other-branches.ts";
import {
  isTaken,
  keepHandedBack,
  readCommentReports,
  readWorkBranches,
  type WorkBranch,
  withReports,
} from "../../adapters/origin/reports.ts";
import { readItemWork, takeWork } from "../../adapters/origin/taken.ts";
import { readPublishedProject } from "../../adapters/project/project.ts";
import { maskText } from "../../adapters/scan/text.ts";
import { parseWipBranch, prefixOf } from "../../domain/branches.ts";
import { type AwaitedAttempt, type CommentReport, reportOfAttempt } from "../../domain/found-report.ts";
import { noteOnOtherBranch, noteOnSalvage } from "../../domain/hand-off/notes.ts";
import type { Progress, Session } from "../../domain/hand-off/progress.ts";
import type { CollectRequest, SendRequest } from "../../domain/hand-off/request.ts";
import { summaryOf } from "../../domain/hand-off/row.ts";
import { type CommitId, type ItemId, RequestId } from "../../domain/ids.ts";
import { needsIn } from "../../domain/needs.ts";
import { asRefusal, ifRefused, isRefusal, isTransient, type Reason, refusal } from "../../domain/refusal.ts";
import type { Report } from "../../domain/report.ts";
import { handBackForHost } from "./host-work.ts";
import { holdUpIn, type PlannedSession, plannedSession, sessionStatus } from "./session.ts";
import { findStart, noteStart } from "./start.ts";

export interface ReceivedReport extends Pick<Word, "session"> {
  readonly report: NonNullable<Progress["report"]>;
  readonly reportId: string;
  readonly needs?: string | null;
  readonly startedAt?: string;
  /** Where the host had the session push to another branch. */
  readonly branch?: string;
}

/** What is known of a session that has not reported. */
export interface Word {
  readonly report?: undefined;
  /** It has given a sign of life. */
  readonly startedAt?: string;
  /** Its launch named none, and it has been found since. */
  readonly session?: Session;
  /** Why it cannot go on without the person. */
  readonly holdUp?: Reason;
}

export async function awaitedAttemptOf(id: RequestId): Promise<AwaitedAttempt> {
  const { plan, launch } = await requireAttempt(id, "launch");
  return { id, startedAt: launch.startedAt, priorReport: plan.priorReport };
}

/** This attempt's report, read from the remote; null while nothing has been heard, and the session may yet send one. */
export async function readReport(request: SendRequest): Promise<ReceivedReport | Word | null> {
  const planned = await plannedSession(request);
  const { checkout, branch, item } = planned.context;
  // Asked first: a session that had ended before the look can have pushed nothing after it.
  const status = await sessionStatus(planned);
  const attempt = await awaitedAttemptOf(request.id);
  const { origin, own } = await readOwnBranch(planned, attempt, status);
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
    (found || ["running", "waiting"].includes(status.state)
      ? await noteStart(request.id, found?.report?.finishedAt)
      : undefined);
  // So that work with no report outlasts its branch too.
  if (!found && startedAt && own && !own.found)
    await takeWork(checkout, origin, item, { name: own.name, tip: own.tip });
  if (!found && status.state === "ended") {
    const ended = refusal("session-ended", { item }, status.detail);
    throw status.isHostFault || status.retryAt !== undefined
      ? ended.blaming("host").limitedUntil(status.retryAt)
      : ended;
  }
  const { session, isFoundLate } = (await requireAttempt(request.id, "launch")).launch;
  const late = isFoundLate ? { session } : {};
  if (!found) {
    const holdUp = holdUpIn(planned, status);
    if (holdUp || (await attemptFiles.read(request.id, "holdUp")))
      await attemptFiles.write(request.id, "holdUp", { code: holdUp?.reason.code });
    if (holdUp) await storeRefusal(request.id, { reason: holdUp.reason, detail: await maskText(holdUp.detail ?? "") });
    return startedAt || isFoundLate || holdUp ? { startedAt, ...late, holdUp: holdUp?.reason } : null;
  }

  const from = found === onOrigin?.found ? onOrigin : undefined;
  const work = from && found.report?.state === "handed-back" ? from : undefined;
  if (from && (work || from !== own || origin.branches.get(from.name) !== from.tip))
    await takeWork(checkout, origin, item, { name: from.name, tip: from.tip });
  else if (from) await keepHandedBack(checkout.root, item, from.tip);
  if (!found.report) throw refusal("report-unreadable", { item, problem: found.problem ?? "" });
  const name = from?.name ?? branch;
  await recordReport(request.id, name, work?.tip, found.report);
  return {
    ...(await factsOf(found.report)),
    reportId: found.id,
    startedAt,
    ...late,
    ...(name === branch ? {} : { branch: name }),
  };
}

/** The item's branch on origin, with the hand-back that abcd makes for a session that has ended and cannot push. */
async function readOwnBranch(
  planned: PlannedSession,
  attempt: AwaitedAttempt,
  status: SessionStatus,
): Promise<{ origin: Origin; own: WorkBranch | undefined }> {
  const { checkout, branch, item } = planned.context;
  const origin = await fetchOrigin(checkout);
  const own = (await readWorkBranches(checkout.root, origin, [item])).find(({ name }) => name === branch);
  const made = !reportOfAttempt(attempt, own?.found, []) && (await handBackForHost(planned, status));
  if (!made) return { origin, own };
  const [withReport] = await withReports(checkout.root, [{ ...made, item, prefix: prefixOf(branch) }]);
  return { origin: await fetchOrigin(checkout), own: withReport };
}

/** Makes the hand-back of a session that cannot push, and that ended after its hand-off did. */
export async function takeLateWork(checkout: Checkout, item: ItemId): Promise<void> {
  const request = (await lastLaunches(checkout, [item])).get(item);
  if (!request || !(await attemptFiles.read(request.id, "closed")) || (await readAttempt(request.id)).report) return;
  const planned = await plannedSession(request, checkout).catch(ifRefused());
  if (!planned?.driver.isTakenFromHost) return;
  const status = await sessionStatus(planned);
  const { origin, own } = await readOwnBranch(planned, await awaitedAttemptOf(request.id), status);
  const holdUp = !own?.found && holdUpIn(planned, status);
  if (holdUp) throw refusal("host-has-work", { item }, await maskText(holdUp.detail ?? ""));
  // Work that holds a secret was not pushed.
  if (own && own.tip !== origin.branches.get(own.name))
    await takeWork(checkout, origin, item, { name: own.name, tip: own.tip });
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
  const { kind, base, attempt, retryAt } = report ?? {};
  const isLimited = retryAt === undefined ? undefined : true;
  return attemptFiles.write(id, "report", {
    branch,
    tip,
    kind,
    base,
    attempt: RequestId.safeParse(attempt).data,
    isLimited,
  });
}

async function factsOf(report: Report): Promise<Pick<ReceivedReport, "report" | "needs">> {
  const needs = needsIn(report.body);
  return {
    report: summaryOf({ ...report, summary: await maskText(report.summary) }),
    needs: needs && (await maskText(needs)),
  };
}
