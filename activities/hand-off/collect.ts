import { join } from "node:path";
import { landingBranch, pushedLanding } from "../../domain/branches.ts";
import { ATTRIBUTION_LIFTED } from "../../domain/config.ts";
import type { Landing } from "../../domain/hand-off/progress.ts";
import type { HandOffRequest } from "../../domain/hand-off/request.ts";
import type { CommitId } from "../../domain/ids.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import { cherryPick } from "../collect/cherry-pick.ts";
import { judgeLanding, judgeWork } from "../collect/judge.ts";
import { growingLanding, missingFrom, publishLanding, supersede } from "../collect/landing-branch.ts";
import { type Checkout, openCheckout } from "../git/checkout.ts";
import { cloneAt, removeFolder } from "../git/clone.ts";
import { fetchOrigin, type Origin } from "../git/fetch.ts";
import { diffstat, forkPoint, isAncestor } from "../git/history.ts";
import { requireIdentity } from "../git/identity.ts";
import { clonesFolder } from "../home/clones.ts";
import { journal } from "../home/requests.ts";
import { readPublishedProject } from "../project/project.ts";
import { withLock } from "../system/lock.ts";
import { readStep, requireStep, type StepFile, stepPath, writeStep } from "./step-files.ts";

/** Builds the landing commit in a disposable clone, and fetches it into the checkout before any of the agent's code has run. */
export async function collect(request: HandOffRequest): Promise<Landing> {
  const { id, item } = request;
  const { commit, worktree } = await withLock(stepPath(id, "landing"), async () => {
    const landing = (await readStep(id, "landing")) ?? (await build(request));
    await writeStep(id, "landing", landing);
    return landing;
  });
  return { branch: landingBranch(item), commit, worktree, receipt: null };
}

/** A landing branch that has been pushed only grows. After a conflict the work starts a new one, on the default branch. */
async function build(request: HandOffRequest): Promise<StepFile<"landing">> {
  const { id, item } = request;
  const checkout = await openCheckout(request.checkout);
  const origin = await fetchOrigin(checkout);
  const growing = await growingLanding(checkout.root, origin, item);
  const grown = growing && (await buildOn(request, checkout, origin, growing).catch(ifConflict));
  if (grown) return grown;
  const landing = await buildOn(request, checkout, origin, undefined);
  const pushed = pushedLanding(origin.branches, item);
  if (pushed && !(await isAncestor(checkout.root, pushed.tip, landing.commit))) {
    await supersede(checkout.root, item, pushed.tip);
    await journal(
      id,
      `${pushed.name} on origin has landed or conflicts, so this work is not on top of it. It goes to ${pushed.successor}.`,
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
  const { branch, tip } = await requireStep(id, "report");
  if (!tip) throw refusal("nothing-to-collect", { item });
  const { root } = checkout;
  const { config } = await readPublishedProject(root, origin);
  if (config.attribution === "any") await journal(id, ATTRIBUTION_LIFTED);
  const handedBack = { item, branch, tip, base: origin.base, config, allowToolingChanges };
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
    await publishLanding(root, worktree, item, commit);
    await journal(id, `The gates will run this code, from ${branch}:\n${await diffstat(root, base, commit)}`);
    return { settingsAt: origin.base, base, commit, worktree, clones };
  } catch (error) {
    if (!isRefusal(error, "conflict")) await removeFolder(worktree);
    throw error;
  }
}
