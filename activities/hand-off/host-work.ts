import { loadEmbargo } from "../../adapters/embargo/store.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { readCommits } from "../../adapters/git/commits.ts";
import { treeWithFilesOf, withIndexOf } from "../../adapters/git/edit-tree.ts";
import { fetchOrigin, fetchOtherBranches, type Origin } from "../../adapters/git/fetch.ts";
import { git, gitComplaint, tryGit } from "../../adapters/git/git.ts";
import { forkPoint, isAncestor, resolveCommit } from "../../adapters/git/history.ts";
import { actingAs, fastForwardTo, pushOwn, requireIdentity } from "../../adapters/git/own-commits.ts";
import { commitTree } from "../../adapters/git/tree.ts";
import type { HostWork, SessionStatus } from "../../adapters/hosts/host.ts";
import { commitReport, type WorkBranch } from "../../adapters/origin/reports.ts";
import { scanCommits } from "../../adapters/scan/commits.ts";
import { maskText } from "../../adapters/scan/text.ts";
import { adoptedMessage } from "../../domain/adoption.ts";
import { changesMade } from "../../domain/collect.ts";
import { readHostNotes } from "../../domain/host-notes.ts";
import { CommitId } from "../../domain/ids.ts";
import { reportPath } from "../../domain/paths.ts";
import { refusal } from "../../domain/refusal.ts";
import { REPORT_MAX_BYTES, renderReport } from "../../domain/report.ts";
import { isHigh } from "../../domain/scan/finding.ts";
import { paragraphs, utcSeconds } from "../../domain/text.ts";
import type { PlannedSession } from "./session.ts";

const LONGEST_DETAIL = 4_000;

interface HostCommit {
  readonly tip: CommitId;
  /** What the agent wrote in the report's file. */
  readonly notes: string;
}

/**
 * Makes the hand-back of a session that cannot push: its changes and a report, on the item's branch. Work that holds a secret
 * is not pushed, and collect refuses it here. Undefined where the session left nothing.
 */
export async function handBackForHost(
  planned: PlannedSession,
  status: SessionStatus,
): Promise<Pick<WorkBranch, "name" | "tip"> | undefined> {
  const { checkout, item, attempt, branch, startBranch } = planned.context;
  const { root } = checkout;
  const { work } = status;
  if (!work) return undefined;
  const origin = await fetchOrigin(checkout);
  const start = (startBranch === branch && origin.branches.get(branch)) || planned.plan.base;
  const made =
    "patch" in work
      ? await commitPatch(planned, origin, start, work)
      : await fetchBranch(checkout, origin, work.branch, reportPath(item));
  if (!made) return undefined;
  const commits = await readCommits(root, ["--first-parent", made.tip, "--not", origin.base, start]);
  const hasChanges = changesMade(commits, item).length > 0;
  if (!hasChanges && !made.notes) return undefined;

  const embargo = await loadEmbargo(root, origin.base);
  const { state: said, did, failed, needs } = readHostNotes(await maskText(made.notes, embargo));
  const state = hasChanges ? (said ?? (status.isFinished ? "handed-back" : "stopped")) : "stopped";
  const account = (await maskText(status.detail ?? "", embargo)).slice(0, LONGEST_DETAIL);
  const isLetDown = state === "stopped" && (status.isHostFault || status.retryAt !== undefined);
  const report = renderReport(
    {
      item,
      state,
      channel: "branch",
      finishedAt: utcSeconds(new Date()),
      attempt,
      base: await forkPoint(root, origin.base, made.tip),
      ...(isLetDown && { blame: "host", retryAt: status.retryAt }),
    },
    { did: did || account, failed: paragraphs([failed, !status.isFinished && did !== "" && account]), needs },
  );
  const tip = await commitReport(
    root,
    await fastForwardTo(root, item, made.tip, origin.branches.get(branch)),
    item,
    report,
  );
  // A branch of the host's is on origin already.
  const found =
    "patch" in work
      ? await scanCommits(root, commits, { tip: made.tip, allow: planned.project.config.scan.allow, embargo })
      : [];
  return { name: branch, tip: found.some(isHigh) ? tip : await pushOwn(checkout, tip, branch) };
}

async function readNotes(root: string, tree: string, path: string): Promise<string> {
  return (await commitTree(root, tree as CommitId).read([{ path, kind: "file" }], REPORT_MAX_BYTES))[0] ?? "";
}

async function fetchBranch(
  checkout: Checkout,
  origin: Origin,
  name: string,
  notesPath: string,
): Promise<HostCommit | undefined> {
  const tip = origin.others.get(name) ?? origin.branches.get(name);
  if (!tip) return undefined;
  await fetchOtherBranches(checkout, origin, [name]);
  return { tip, notes: await readNotes(checkout.root, tip, notesPath) };
}

/** The person is its author. No file is written to the working tree. */
async function commitPatch(
  { context: { checkout, item }, plan }: PlannedSession,
  origin: Origin,
  start: CommitId,
  { patch, base: named, message, assistedBy }: Extract<HostWork, { patch: string }>,
): Promise<HostCommit> {
  const { root } = checkout;
  const known = CommitId.safeParse(named).data && (await resolveCommit(root, named ?? ""));
  // The default branch may have moved on before the host cloned it. A commit that origin lacks is never built on.
  const base = known && (await isAncestor(root, known, origin.base)) ? known : start;
  const whole = await withIndexOf(root, base, async (index) => {
    const input = patch.endsWith("\n") ? patch : `${patch}\n`;
    const { exitCode, stderr } = await tryGit(root, ["apply", "--cached", "--whitespace=nowarn"], { ...index, input });
    if (exitCode !== 0) throw refusal("host-patch-unusable", { item }, gitComplaint(stderr));
    return git(root, ["write-tree"], index);
  });
  const tree = await treeWithFilesOf(root, whole, base, [reportPath(item)]);
  const person = await requireIdentity(root, "author");
  const text = `${message.trim() || plan.title}\n\nAssisted-by: ${assistedBy}\n`;
  const input = adoptedMessage(
    { message: await maskText(text), author: person, committer: person },
    person,
    assistedBy,
  );
  const tip = CommitId.parse(
    await git(root, ["commit-tree", "--no-gpg-sign", "-p", base, tree], { input, env: actingAs(person) }),
  );
  return { tip, notes: await readNotes(root, whole, reportPath(item)) };
}
