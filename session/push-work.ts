import { readCommits } from "../adapters/git/commits.ts";
import type { Origin } from "../adapters/git/fetch.ts";
import { git } from "../adapters/git/git.ts";
import { isAncestor, rememberedBase, resolveCommit } from "../adapters/git/history.ts";
import {
  commitOwn,
  fastForwardTo,
  markStart,
  pushSigningIfRefused,
  readIdentity,
  tryPush,
} from "../adapters/git/own-commits.ts";
import { rewriteCommits } from "../adapters/git/replay.ts";
import { commitTree } from "../adapters/git/tree.ts";
import { commitReport } from "../adapters/origin/reports.ts";
import { maskText } from "../adapters/scan/text.ts";
import type { SessionState } from "../adapters/working-copy/session-state.ts";
import { withoutTraces } from "../domain/adoption.ts";
import { type Attribution, attributionFaults, requireAttribution } from "../domain/attribution.ts";
import { isReportCommit, isWork } from "../domain/collect.ts";
import type { Commit } from "../domain/commit.ts";
import type { CommitId } from "../domain/ids.ts";
import { reportPath } from "../domain/paths.ts";
import { whyPushFailed } from "../domain/push/refusal.ts";
import { refusal } from "../domain/refusal.ts";
import { parseReport, REPORT_MAX_BYTES } from "../domain/report.ts";
import { adoptReportCommit, type ReportDraft, reportText } from "./report.ts";

export interface WorkPush {
  readonly root: string;
  readonly session: SessionState;
  readonly attribution: Attribution;
  /** Undefined when origin cannot be read. */
  readonly origin: Origin | undefined;
  /** A later attempt owns the branch, so nothing of its work may be displaced. */
  readonly isSuperseded: boolean;
}

type PushResult =
  { readonly commit: CommitId; readonly branch: string; readonly why?: undefined } | { readonly why: string };

/** Pushes the session's commits, with the report alone as the last one. */
export async function pushWork(workPush: WorkPush, draft: ReportDraft, uncommitted: string): Promise<PushResult> {
  const { root, session, attribution } = workPush;
  const { item, branch } = session;
  const { tip, isCheckedOut } = await workTip(workPush, draft);
  const commits = await ownCommits(workPush, tip);
  const work = commits.filter((commit) => isWork(commit, item));
  if (draft.state === "handed-back") {
    if (work.length === 0 && uncommitted) throw refusal("work-uncommitted", {}, uncommitted);
    requireAttribution(work, attribution);
  }
  const { origin, isSuperseded } = workPush;
  // Before `begin`, a clone lacks what the session has pushed from an earlier one.
  const earlier = !session.base && commits.length === 0 && !isSuperseded && origin?.branches.get(branch);
  if (earlier)
    return (await isHandedBackAt(root, earlier, draft))
      ? { commit: earlier, branch }
      : pushReportAlone(workPush, draft);
  const faults = work.flatMap((commit) => attributionFaults(commit, attribution));
  if (faults.length > 0) return { why: ["Its commits break the attribution rule.", ...faults].join("\n") };

  const parent = await overWhatIsPushed(workPush, tip);
  const isRepeat = parent === tip && (await holdsReport(root, commits.at(-1), draft));
  const pushed = await push(
    workPush,
    isRepeat ? tip : await commitReport(root, parent, item, await freshText(root, tip, draft)),
    work,
  );
  // Only now, so that after a refusal the agent finds its own commit at HEAD to mend. The push is what counts.
  if (pushed.why === undefined && isCheckedOut)
    await adoptReportCommit(root, branch, pushed.commit, item).catch(() => {});
  return pushed;
}

/** The commit, or one with its files that origin takes with no force, where the agent has rewritten what it had pushed. */
async function overWhatIsPushed({ root, session, origin, isSuperseded }: WorkPush, tip: CommitId): Promise<CommitId> {
  return isSuperseded ? tip : fastForwardTo(root, session.item, tip, origin?.branches.get(session.branch));
}

/** Pushes the commits so far, with no report, below a commit that starts no CI. */
export async function pushProgress(workPush: WorkPush): Promise<PushResult> {
  const { root, session, origin } = workPush;
  const { tip } = await workTip(workPush, { state: "stopped" });
  const marked = await markStart(root, session.item, tip, origin?.branches.get(session.branch));
  return push(workPush, marked, await ownCommits(workPush, tip));
}

/** Pushes the report on top of whatever origin has, and none of the session's commits. */
export async function pushReportAlone(workPush: WorkPush, draft: ReportDraft): Promise<PushResult> {
  const { root, session, origin, isSuperseded } = workPush;
  if (!origin || isSuperseded) return { why: "" };
  const parent = origin.branches.get(session.branch) ?? origin.base;
  const [last] = await readCommits(root, ["--max-count=1", parent]);
  if (await holdsReport(root, last, draft)) return { commit: parent, branch: session.branch };
  return push(workPush, await commitReport(root, parent, session.item, reportText(draft, "branch")), []);
}

async function push({ root, session }: WorkPush, commit: CommitId, work: readonly Commit[]): Promise<PushResult> {
  const { branch, hostBranch } = session;
  const {
    exitCode,
    stdout,
    stderr,
    commit: pushed,
  } = await pushSigningIfRefused(root, commit, (id) => tryPush(root, id, branch, { hooks: true }));
  if (exitCode === 0) return { commit: pushed, branch };
  if (hostBranch && session.attempt && (await tryPush(root, commit, hostBranch, { hooks: true })).exitCode === 0)
    return { commit, branch: hostBranch };
  const own = [await readIdentity(root, "author"), await readIdentity(root, "committer")].flatMap(
    (identity) => identity ?? [],
  );
  return {
    why: await maskText(
      whyPushFailed(`${stdout}\n${stderr}`, [...own, ...work.flatMap(({ author, committer }) => [author, committer])]),
    ),
  };
}

/** What the branch has added to the default branch, oldest first. A commit that has been forced off that since is not among them. */
async function ownCommits({ root, session, origin }: WorkPush, tip: CommitId): Promise<Commit[]> {
  const remembered = origin ? await rememberedBase(root, origin, tip, session.item) : [];
  const bases = [origin?.base ?? session.settingsAt, ...(session.base ? [session.base] : []), ...remembered];
  return readCommits(root, ["--first-parent", tip, "--not", ...bases]);
}

/** The commit of the default branch that the work is built on. */
export async function baseOfWork(workPush: WorkPush): Promise<CommitId | undefined> {
  const { tip } = await workTip(workPush, { state: "stopped" });
  const [first] = await ownCommits(workPush, tip);
  return first ? first.parents[0] : tip;
}

/** HEAD, unless the item's branch has commits that HEAD lacks. */
export async function workTip(
  { root, session }: Pick<WorkPush, "root" | "session">,
  { state }: Pick<ReportDraft, "state">,
): Promise<{ tip: CommitId; isCheckedOut: boolean }> {
  const [head = session.settingsAt, branchTip] = await Promise.all([
    resolveCommit(root, "HEAD"),
    resolveCommit(root, `refs/heads/${session.branch}`),
  ]);
  if (!branchTip || (await isAncestor(root, branchTip, head))) return { tip: head, isCheckedOut: true };
  if (state === "handed-back") throw refusal("work-on-two-branches", { branch: session.branch });
  return { tip: branchTip, isCheckedOut: false };
}

async function reportAt(root: string, commit: CommitId, { item }: ReportDraft): Promise<string | undefined> {
  return (await commitTree(root, commit).read([{ path: reportPath(item), kind: "file" }], REPORT_MAX_BYTES))[0];
}

async function isHandedBackAt(root: string, commit: CommitId, draft: ReportDraft): Promise<boolean> {
  const report = parseReport((await reportAt(root, commit, draft)) ?? "");
  return (
    !("problem" in report) &&
    report.state === "handed-back" &&
    Boolean(report.attempt) &&
    report.attempt === draft.attempt
  );
}

/** Whether the commit is this very report, but for its time. */
async function holdsReport(root: string, commit: Commit | undefined, draft: ReportDraft): Promise<boolean> {
  const text = commit && isReportCommit(commit, draft.item) ? await reportAt(root, commit.id, draft) : undefined;
  const report = parseReport(text ?? "");
  return !("problem" in report) && text === reportText(draft, "branch", report.finishedAt);
}

/** The same words within the same second as an earlier report would make an empty commit, which is no report commit. */
async function freshText(root: string, tip: CommitId, draft: ReportDraft): Promise<string> {
  const text = reportText(draft, "branch");
  return text === (await reportAt(root, tip, draft)) ? reportText(draft, "branch", new Date().toISOString()) : text;
}

/** Where collect will adopt the work, a host's footers and links are taken out here, since the branch is public too. */
export async function removeTraces(workPush: WorkPush): Promise<void> {
  const { root, session } = workPush;
  const { tip, isCheckedOut } = await workTip(workPush, { state: "stopped" });
  const commits = await ownCommits(workPush, tip);
  const committer = commits.at(-1)?.committer;
  const copies =
    committer &&
    (await rewriteCommits({ root, committer }, commits, (commit) =>
      attributionFaults(commit, "any").length > 0 ? { message: withoutTraces(commit.message) } : undefined,
    ));
  const clean = copies?.get(tip);
  if (clean) await moveWork(root, session.branch, clean, isCheckedOut);
}

async function moveWork(root: string, branch: string, commit: CommitId, isCheckedOut: boolean): Promise<void> {
  await git(root, ["update-ref", `refs/heads/${branch}`, commit]);
  if (isCheckedOut) await git(root, ["update-ref", "HEAD", commit]);
}

const MESSAGE = "Keep the work of a session that stopped\n\nAssisted-by: abcd:dev\n";

/**
 * Commits that break the attribution rule cannot be pushed, and the machine is about to go. So those from the first
 * such commit on become one, with the same files and none of their messages.
 */
export async function salvageWork(workPush: WorkPush): Promise<void> {
  const { root, session, attribution } = workPush;
  const { tip, isCheckedOut } = await workTip(workPush, { state: "stopped" });
  const commits = await ownCommits(workPush, tip);
  const first = commits.find((each) => isWork(each, session.item) && attributionFaults(each, attribution).length > 0);
  if (!first) return;
  const kept = await commitOwn(root, `${tip}^{tree}`, first.parents.slice(0, 1), MESSAGE);
  await moveWork(root, session.branch, kept, isCheckedOut);
}
