import { join } from "node:path";
import { landingBranch } from "../../domain/branches.ts";
import { ATTRIBUTION_LIFTED } from "../../domain/config.ts";
import type { Landing } from "../../domain/hand-off/progress.ts";
import type { HandOffRequest } from "../../domain/hand-off/request.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import { cherryPick } from "../collect/cherry-pick.ts";
import { judgeLanding, judgeWork } from "../collect/judge.ts";
import { landingStart, publishLanding } from "../collect/landing-branch.ts";
import { openCheckout } from "../git/checkout.ts";
import { cloneAt, removeFolder } from "../git/clone.ts";
import { fetchOrigin } from "../git/fetch.ts";
import { diffstat, forkPoint } from "../git/history.ts";
import { requireIdentity } from "../git/identity.ts";
import { clonesFolder } from "../home/clones.ts";
import { journal } from "../home/requests.ts";
import { readPublishedProject } from "../project/project.ts";
import { withLock } from "../system/lock.ts";
import { readStep, requireStep, type StepFile, stepPath, writeStep } from "./step-files.ts";

/** Builds the landing commit in a disposable clone, and fetches it into the checkout before any of the agent's code has run. */
export async function collect(request: HandOffRequest): Promise<Landing> {
  const { id, item } = request;
  const { commit, worktree } = await withLock(
    stepPath(id, "landing"),
    async () => (await readStep(id, "landing")) ?? build(request),
  );
  return { branch: landingBranch(item), commit, worktree, receipt: null };
}

async function build({
  id,
  item,
  allowToolingChanges,
  checkout: folder,
}: HandOffRequest): Promise<StepFile<"landing">> {
  const { branch, tip } = await requireStep(id, "report");
  if (!tip) throw refusal("nothing-to-collect", { item });
  const checkout = await openCheckout(folder);
  const { root } = checkout;
  const origin = await fetchOrigin(checkout);
  const { config } = await readPublishedProject(root, origin);
  if (config.attribution === "any") await journal(id, ATTRIBUTION_LIFTED);
  const handedBack = { item, branch, tip, base: origin.base, config, allowToolingChanges };
  const work = await judgeWork(root, handedBack);
  const committer = await requireIdentity(root, "committer");
  const { onto, picks } = await landingStart(root, origin, item, work);

  const clones = await clonesFolder(root, origin.base);
  const worktree = join(clones, "collect", `${item}-${id}`);
  try {
    await cloneAt(checkout, worktree, onto, tip, origin.base);
    const commit = await cherryPick(worktree, picks, committer, { item, base: origin.defaultBranch });
    const base = await forkPoint(worktree, origin.base, commit);
    await judgeLanding(worktree, { ...handedBack, base }, commit);
    await publishLanding(root, worktree, item, commit);
    await journal(id, `The gates will run this code, from ${branch}:\n${await diffstat(root, base, commit)}`);
    const landing = { settingsAt: origin.base, base, commit, worktree, clones };
    await writeStep(id, "landing", landing);
    return landing;
  } catch (error) {
    if (!isRefusal(error, "conflict")) await removeFolder(worktree);
    throw error;
  }
}
