import { join } from "node:path";
import { landingBranch, pushedLanding } from "../../domain/branches.ts";
import { otherIssuesClosedBy } from "../../domain/closing-keywords.ts";
import type { Commit } from "../../domain/commit.ts";
import { ATTRIBUTION_LIFTED } from "../../domain/config.ts";
import { noteOnClosedIssues, noteOnDroppedCommits } from "../../domain/hand-off/notes.ts";
import type { Landing } from "../../domain/hand-off/progress.ts";
import type { HandOffRequest } from "../../domain/hand-off/request.ts";
import type { CommitId, RequestId } from "../../domain/ids.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import { countDropped, knownBases } from "../collect/bases.ts";
import { cherryPick } from "../collect/cherry-pick.ts";
import { type HandedBack, judgeLanding, judgeWork } from "../collect/judge.ts";
import { publishLanding } from "../collect/landing-branch.ts";
import { growingLanding, missingFrom, supersede } from "../collect/pushed-landing.ts";
import { type Checkout, openCheckout } from "../git/checkout.ts";
import { cloneAt, removeFolder } from "../git/clone.ts";
import { fetchOrigin, type Origin } from "../git/fetch.ts";
import { diffstat, forkPoint, isAncestor, rememberedBase } from "../git/history.ts";
import { requireIdentity } from "../git/identity.ts";
import { clonesFolder } from "../home/clones.ts";
import { journal } from "../home/requests.ts";
import { readPublishedProject } from "../project/project.ts";
import { withLock } from "../system/lock.ts";
import { notesOnItemSince } from "./item-today.ts";
import { readStep, requireStep, type StepFile, stepPath, writeStep } from "./step-files.ts";

/** Builds the landing commit in a disposable clone, and fetches it into the checkout before any of the agent's code has run. */
export async function collect(request: HandOffRequest): Promise<Landing & { notes?: string[] }> {
  const { id, item } = request;
  const {
    commit,
    worktree,
    branch = landingBranch(item),
    notes,
  } = await withLock(stepPath(id, "landing"), async () => {
    const landing = (await readStep(id, "landing")) ?? (await build(request));
    await writeStep(id, "landing", landing);
    return landing;
  });
  return { branch, commit, worktree, receipt: null, notes };
}

/** A landing branch that has been pushed only grows. After a conflict the work starts a new one, on the default branch. */
async function build(request: HandOffRequest): Promise<StepFile<"landing">> {
  const { id, item } = request;
  const checkout = await openCheckout(request.checkout);
  const origin = await fetchOrigin(checkout);
  const growing = await growingLanding(checkout, origin, item);
  const grown = growing && (await buildOn(request, checkout, origin, growing).catch(ifConflict));
  if (grown) return grown;
  const landing = await buildOn(request, checkout, origin, undefined);
  const pushed = pushedLanding(origin.branches, item);
  if (pushed && !(await isAncestor(checkout.root, pushed.tip, landing.commit))) {
    await supersede(checkout.root, item, pushed.tip);
    await journal(
      id,
      `${pushed.name} on origin has landed, conflicts, or holds commits that were taken off the default branch, so this work is not on top of it. It goes to ${pushed.successor}.`,
    );
  }
  return landing;
}

function ifConflict(error: unknown): undefined {
  if (isRefusal(error, "conflict")) return undefined;
  throw error;
}

async function buildOn(
  { id, item, allowToolingChanges }: HandOffRequest,
  checkout: Checkout,
  origin: Origin,
  pushed: CommitId | undefined,
): Promise<StepFile<"landing">> {
  const { branch, tip, attempt } = await requireStep(id, "report");
  if (!tip) throw refusal("nothing-to-collect", { item });
  const { root } = checkout;
  const { config } = await readPublishedProject(root, origin);
  if (config.attribution === "any") await journal(id, ATTRIBUTION_LIFTED);
  const earlierBases = [
    ...(await knownBases(checkout, item)),
    ...(await rememberedBase(root, origin.defaultBranch, tip, item)),
  ];
  const handedBack = { item, branch, tip, base: origin.base, earlierBases, config, allowToolingChanges };
  const work = await judgeWork(root, handedBack, pushed);
  const committer = await requireIdentity(root, "committer");
  const picks = pushed ? await missingFrom(root, pushed, work) : work;

  const clones = await clonesFolder(root, origin.base);
  const worktree = join(clones, "collect", `${item}-${id}`);
  try {
    await cloneAt(checkout, worktree, pushed ?? origin.base, tip, origin.base);
    const commit = await cherryPick(worktree, picks, committer, { item, base: origin.defaultBranch });
    const base = await forkPoint(worktree, origin.base, commit);
    await judgeLanding(worktree, { ...handedBack, base }, commit);
    const notes = await notesOn(checkout, handedBack, work, attempt ?? id);
    const published = await publishLanding(root, worktree, item, commit, origin.base);
    await journal(id, `The gates will run this code, from ${branch}:\n${await diffstat(root, base, commit)}`);
    return { settingsAt: origin.base, base, commit, worktree, clones, branch: published, notes };
  } catch (error) {
    if (!isRefusal(error, "conflict")) await removeFolder(worktree);
    throw error;
  }
}

async function notesOn(
  checkout: Checkout,
  { item, tip, base, earlierBases }: HandedBack,
  work: readonly Commit[],
  attempt: RequestId,
): Promise<string[]> {
  const dropped = await countDropped(checkout.root, tip, base, earlierBases);
  const closed = otherIssuesClosedBy(
    work.map(({ message }) => message),
    item,
  );
  const then = { record: (await readStep(attempt, "plan"))?.record, base: work[0]?.parents[0] ?? base };
  return [
    ...(await notesOnItemSince(checkout, item, then, base)),
    ...(dropped > 0 ? [noteOnDroppedCommits(dropped)] : []),
    ...(closed.length > 0 ? [noteOnClosedIssues(closed)] : []),
  ];
}
