import { join } from "node:path";
import { type Checkout, openCheckout } from "../../adapters/git/checkout.ts";
import { cherryPick } from "../../adapters/git/cherry-pick.ts";
import { cloneAt, fetchCommits } from "../../adapters/git/clone.ts";
import { fetchOrigin, type Origin } from "../../adapters/git/fetch.ts";
import { diffstat, forkPoint, isAncestor } from "../../adapters/git/history.ts";
import { requireIdentity } from "../../adapters/git/own-commits.ts";
import { attemptFiles, readAttempt, requireAttempt } from "../../adapters/home/attempts.ts";
import { clonesFolder } from "../../adapters/home/home.ts";
import { journal } from "../../adapters/home/request-files.ts";
import { countDroppedCommits } from "../../adapters/landing/dropped-commits.ts";
import { publishLanding } from "../../adapters/landing/local-branch.ts";
import {
  commitsMissingFrom,
  extendablePushedLanding,
  supersedePushedLanding,
} from "../../adapters/landing/pushed-branch.ts";
import { itemsHolding } from "../../adapters/origin/reports.ts";
import { removeFolder } from "../../adapters/system/files.ts";
import { trackerOf } from "../../adapters/trackers/registry.ts";
import { landingBranch, pushedLanding } from "../../domain/branches.ts";
import { type Commit, otherIssuesClosedBy, shortId } from "../../domain/commit.ts";
import { ATTRIBUTION_LIFTED } from "../../domain/config.ts";
import type { AttemptFiles } from "../../domain/hand-off/attempt.ts";
import {
  type ItemState,
  noteOnClosedIssues,
  noteOnDroppedCommits,
  noteOnSharedCommits,
  notesOnItem,
} from "../../domain/hand-off/notes.ts";
import type { Landing } from "../../domain/hand-off/progress.ts";
import type { HandOffRequest } from "../../domain/hand-off/request.ts";
import { type CommitId, type ItemId, isRecordId, type RequestId } from "../../domain/ids.ts";
import { ifRefused, isRefusal, refusal } from "../../domain/refusal.ts";
import { checkLandingTree, type WorkToCollect } from "./collect-rules.ts";
import type { GatheredWork } from "./gather.ts";
import { assembleWork, gatherWork, recordOwnCopies } from "./gather.ts";

/** Builds the landing commit in the checkout, and a disposable clone of it for the gates. */
export async function collect(request: HandOffRequest): Promise<Landing & { notes?: string[] }> {
  const { id, item } = request;
  const { commit, worktree, branch, notes } = await attemptFiles.withLock(id, "landing", async () => {
    const landing = (await readAttempt(id)).landing ?? (await buildLanding(request));
    await attemptFiles.write(id, "landing", landing);
    return landing;
  });
  return { branch: branch ?? landingBranch(item), commit, worktree, receipt: null, notes };
}

/** A landing branch that has been pushed only grows. After a conflict the work starts a new one, on the default branch. */
async function buildLanding(request: HandOffRequest): Promise<AttemptFiles["landing"]> {
  const { id, item } = request;
  const checkout = await openCheckout(request.checkout);
  const origin = await fetchOrigin(checkout);
  const growing = await extendablePushedLanding(checkout, origin, item);
  const grown = growing && (await buildOn(request, checkout, origin, growing).catch(ifRefused("conflict")));
  if (grown) return grown;
  const landing = await buildOn(request, checkout, origin, undefined);
  const pushed = pushedLanding(origin, item);
  if (pushed && !(await isAncestor(checkout.root, pushed.tip, landing.commit))) {
    await supersedePushedLanding(checkout.root, item, pushed.tip);
    await journal(
      id,
      `${pushed.name} on origin has landed, conflicts, or holds commits that were taken off the default branch, so this work is not on top of it. It goes to ${pushed.successor}.`,
    );
  }
  return landing;
}

async function buildOn(
  request: HandOffRequest,
  checkout: Checkout,
  origin: Origin,
  pushed: CommitId | undefined,
): Promise<AttemptFiles["landing"]> {
  const { id, item, allowToolingChanges } = request;
  const { salvage, adopt } = request.kind === "collect" ? request : {};
  const { branch, tip, attempt } = (await requireAttempt(id, "report")).report;
  if (!tip) throw refusal("nothing-to-collect", { item });
  const { root } = checkout;
  const gathered = await gatherWork(
    checkout,
    origin,
    { item, branch, tip, allowToolingChanges, salvage, adopt },
    pushed,
  );
  const { handedBack, work, approved } = gathered;
  if (handedBack.config.attribution === "any") await journal(id, ATTRIBUTION_LIFTED);
  const clones = await clonesFolder(root, origin.base);
  const worktree = join(clones, "collect", `${item}-${id}`);

  try {
    const commit = await buildCommit(checkout, origin, gathered, pushed, worktree);
    const base = await forkPoint(root, origin.base, commit);
    const floor = gathered.floor === origin.base ? undefined : gathered.floor;
    await checkLandingTree(root, { ...handedBack, base: floor ?? base }, commit, approved);
    const notes = [...gathered.notes, ...(await notesOn(checkout, handedBack, work, attempt ?? id))];
    const build = { ...gathered.build, commit };
    const published = await publishLanding(checkout, item, build, origin.base);
    await journal(id, `The gates will run this code, from ${branch}:\n${await diffstat(root, base, commit)}`);
    return { ...build, settingsAt: origin.base, base, floor, worktree, clones, branch: published, notes };
  } catch (error) {
    if (!isRefusal(error, "conflict")) await removeFolder(worktree);
    throw error;
  }
}

/** Gives a commit that the checkout has, and that `clone` is at. A conflict is left in the clone, for the person to look at. */
async function buildCommit(
  checkout: Checkout,
  { base, defaultBranch }: Origin,
  gathered: GatheredWork,
  pushed: CommitId | undefined,
  clone: string,
): Promise<CommitId> {
  const { root } = checkout;
  const { handedBack, work, earlier, later, floor } = gathered;
  const isSessionsAlone = !earlier && later.length === 0;
  const committer = await requireIdentity(root, "committer");
  const assembling = assembleWork({ root, base, committer }, pushed ?? floor, gathered, pushed !== undefined);
  const built = await (isSessionsAlone ? assembling.catch(ifRefused("git-cannot-merge")) : assembling);
  if (built && !built.conflict) {
    await recordOwnCopies(checkout, gathered, built);
    await cloneAt(checkout, clone, built.head);
    return built.head;
  }

  const names = { item: handedBack.item, base: defaultBranch };
  if (built?.conflict && !isSessionsAlone) {
    const { commits, paths } = built.conflict;
    throw refusal(
      "conflict",
      { ...names, commit: shortId(commits[0]?.id ?? "") },
      paths.map((path) => `conflict in ${path}`).join("\n"),
    );
  }
  // This is also how a git older than 2.39 builds it.
  const picks = built?.conflict?.commits ?? (pushed ? await commitsMissingFrom(root, pushed, work) : work);
  await cloneAt(checkout, clone, built?.head ?? pushed ?? floor, { others: [work.at(-1)?.id ?? handedBack.tip, base] });
  const commit = await cherryPick(clone, picks, committer, names);
  await fetchCommits(root, clone, [commit]);
  return commit;
}

async function notesOn(
  checkout: Checkout,
  { item, tip, base, earlierBases }: WorkToCollect,
  work: readonly Commit[],
  attempt: RequestId,
): Promise<string[]> {
  const dropped = await countDroppedCommits(checkout.root, tip, base, earlierBases);
  const closed = otherIssuesClosedBy(
    work.map(({ message }) => message),
    item,
  );
  const { plan } = await readAttempt(attempt);
  const sharing = work[0] ? (await itemsHolding(checkout.root, work[0].id)).filter((other) => other !== item) : [];
  return [
    ...(await notesOnItemSince(checkout, item, plan?.record, work[0]?.parents[0] ?? base, base)),
    ...(dropped > 0 ? [noteOnDroppedCommits(dropped)] : []),
    ...(sharing.length > 0 ? [noteOnSharedCommits(sharing)] : []),
    ...(closed.length > 0 ? [noteOnClosedIssues(closed)] : []),
  ];
}

/** Says if the item has been closed or changed since a session was sent `record`, or else since the commit `sentAt`. */
async function notesOnItemSince(
  checkout: Checkout,
  item: ItemId,
  record: string | undefined,
  sentAt: CommitId,
  base: CommitId,
): Promise<string[]> {
  const read = (commit: CommitId): Promise<ItemState> => trackerOf(item).readState(checkout, commit, item);
  try {
    const today = await read(base);
    const sent = record ?? (sentAt === base ? today : await read(sentAt)).record;
    return sent || !isRecordId(item) ? notesOnItem(sent, today) : [];
  } catch {
    return ["The item could not be read, so it may have been closed or changed since it was sent."];
  }
}
