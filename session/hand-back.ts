import { execa } from "execa";
import { type Checkout, openCheckout } from "../adapters/git/checkout.ts";
import { fetchOrigin } from "../adapters/git/fetch.ts";
import { hasPushHook, installPushHook } from "../adapters/git/install-hook.ts";
import { maskText } from "../adapters/scan/text.ts";
import { environment } from "../adapters/system/scope.ts";
import { type SessionState, writeSessionState } from "../adapters/working-copy/session-state.ts";
import { ruleForSessions } from "../domain/attribution.ts";
import type { BriefValues } from "../domain/brief.ts";
import { ATTRIBUTION_LIFTED } from "../domain/config.ts";
import { type ItemId, parseItemId } from "../domain/ids.ts";
import { asRefusal, ifRefused, type Refusal, refusal } from "../domain/refusal.ts";
import type { ReportHead } from "../domain/report.ts";
import { describeFindings } from "../domain/scan/finding.ts";
import { paragraphs } from "../domain/text.ts";
import { openItemsForReport } from "./checklist.ts";
import { detectSession, readReservationStatus, type SessionSetUp, sessionOf } from "./detect.ts";
import {
  baseOfWork,
  pushReportAlone,
  pushWork,
  removeTraces,
  salvageWork,
  type WorkPush,
  workTip,
} from "./push-work.ts";
import {
  postReport,
  type ReportDraft,
  reportText,
  requireSendableReport,
  uncommittedFiles,
  withWhyPushFailed,
} from "./report.ts";
import { currentSession } from "./state.ts";

export interface HandBackInput
  extends BriefValues,
    Pick<ReportDraft, "state" | "kind" | "sections" | "blame" | "retryAt"> {
  /** The agent has gone, so nobody is there to mend a commit. */
  readonly isUnattended?: true;
}

export interface HandBackResult {
  readonly report: string;
  /** How the report left this machine; null when it did not. */
  readonly channel: ReportHead["channel"] | null;
  readonly branch: string | null;
  readonly notes: readonly string[];
  /** Set when the work did not reach origin. */
  readonly failure?: Refusal;
}

/** Sends the work and its report: by the branch, or the report alone by the branch, or the report by a comment. */
export async function handBack(root: string, typed: HandBackInput): Promise<HandBackResult> {
  const input = { ...typed, sections: { ...typed.sections, stillOpen: await openItemsForReport(root) } };
  const setUp = await detectSession(root, input).catch(ifRefused("not-initialised", "bad-config"));
  if (!setUp?.connector) return printOnly(root, input);
  const session = sessionOf(setUp, setUp.connector, input);
  const uncommitted = await uncommittedFiles(root);
  const leftBehind =
    uncommitted && `These files had changes that were not committed, and are not on the branch:\n\n${uncommitted}`;
  const sections = { ...input.sections, failed: paragraphs([input.sections.failed, leftBehind]) };
  // Whatever the agent calls it, a machine that `begin` refused says nothing of the item.
  const isLetDown = input.blame ?? (session.isUnfit && input.state === "stopped");
  const why = isLetDown ? { blame: "host" as const, retryAt: input.retryAt } : { kind: input.kind };
  const written = { item: session.item, attempt: session.attempt, state: input.state, ...why, sections };
  const findings = await requireSendableReport(written);
  const { attribution } = setUp.project.config;
  const notes = [leftBehind, describeFindings(findings), attribution === "any" ? ATTRIBUTION_LIFTED : ""].filter(
    Boolean,
  );

  const checkout = await openCheckout(root);
  const origin = await fetchOrigin(checkout).catch(() => undefined);
  const isSuperseded = origin !== undefined && (await readReservationStatus(root, origin, session)).isSuperseded;
  const workPush = { root, session, attribution: ruleForSessions(attribution), origin, isSuperseded };
  if (attribution === "adopt") await removeTraces(workPush);
  if (input.isUnattended && input.state === "stopped") await salvageWork(workPush);
  const draft = { ...written, base: await baseOfWork(workPush) };
  // The hook scans what is pushed, and a `begin` that was refused or never run has not installed it.
  if (!(await hasPushHook(root))) await installPushHook(root);
  return withHint(root, session.item, async (hint) => {
    const pushed = await pushWork(workPush, draft, uncommitted);
    const outcome =
      pushed.why === undefined
        ? { report: reportText(draft, "branch"), channel: "branch" as const }
        : await sendReportAlone(checkout, setUp, workPush, draft, pushed.why);
    if (outcome.channel) {
      hint();
      await noteReported(root, session);
    }
    return { ...outcome, branch: pushed.why === undefined ? pushed.branch : session.branch, notes };
  });
}

async function printOnly(root: string, { item: typed, state, kind, sections }: HandBackInput): Promise<HandBackResult> {
  const item = typed === undefined ? (await currentSession(root))?.item : parseItemId(typed);
  const report = await maskText(reportText({ item: item ?? ("unknown" as ItemId), state, kind, sections }, "branch"));
  return {
    report,
    channel: null,
    branch: null,
    notes: ["No connector recognises this as its session, so nothing was sent."],
  };
}

async function sendReportAlone(
  checkout: Checkout,
  { project }: SessionSetUp,
  workPush: WorkPush,
  draft: ReportDraft,
  why: string,
): Promise<Pick<HandBackResult, "report" | "channel" | "failure">> {
  const stopped = withWhyPushFailed(draft, why);
  const failure = (fallback: string): Refusal => refusal("work-push-refused", { fallback }, why);
  if ((await pushReportAlone(workPush, stopped)).why === undefined) {
    return {
      report: reportText(stopped, "branch"),
      channel: "branch",
      failure: failure("The report alone was pushed, as stopped."),
    };
  }
  const report = await maskText(reportText(stopped, "issue-comment"));
  const { trackingIssue } = project.config;
  if (!trackingIssue)
    return {
      report,
      channel: null,
      failure: failure("So was the report's, and no tracking issue is configured, so it was posted nowhere."),
    };
  try {
    await postReport(checkout, trackingIssue, stopped);
    return {
      report,
      channel: "issue-comment",
      failure: failure(`The report was posted on issue ${trackingIssue}, as stopped.`),
    };
  } catch (error) {
    return {
      report,
      channel: null,
      failure: failure(`So was the report's, and it could not be posted: ${asRefusal(error).reason.message}`),
    };
  }
}

async function noteReported(root: string, session: SessionState): Promise<void> {
  const { tip } = await workTip({ root, session }, { state: "stopped" });
  await writeSessionState(root, { ...session, reportedAt: tip });
}

const HINT_TIMEOUT_MS = 15_000;

/**
 * Does `work`, which may tell the item's hand-off to look for its report. That needs abcd installed here; otherwise
 * the hand-off's watcher finds the report. `abcd notify` is started first, so that it loads while `work` pushes.
 */
async function withHint<Result>(
  root: string,
  item: ItemId,
  work: (hint: () => void) => Promise<Result>,
): Promise<Result> {
  const cli = environment().ABCD_CLI;
  const [program = "", ...args] = [...(cli ? [process.execPath, cli] : ["abcd"]), "notify", "--on-input", item];
  const notify = execa(program, args, { cwd: root, stdout: "ignore", stderr: "ignore", reject: false });
  try {
    return await work(() => notify.stdin.end("\n"));
  } finally {
    notify.stdin.end();
    const timer = setTimeout(() => notify.kill(), HINT_TIMEOUT_MS);
    await notify;
    clearTimeout(timer);
  }
}
