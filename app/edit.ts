import { realpath } from "node:fs/promises";
import { assembleWork, gatherWork } from "../activities/hand-off/gather.ts";
import type { PassedGates } from "../adapters/gates/preflight.ts";
import type { Checkout } from "../adapters/git/checkout.ts";
import { readCommits } from "../adapters/git/commits.ts";
import type { Origin } from "../adapters/git/fetch.ts";
import { forkPoint, isAncestor, resolveCommit } from "../adapters/git/history.ts";
import { requireIdentity } from "../adapters/git/own-commits.ts";
import type { Replayed, Replayer } from "../adapters/git/replay.ts";
import { replayBranch } from "../adapters/git/replay.ts";
import { readAttempt } from "../adapters/home/attempts.ts";
import { ensureHome } from "../adapters/home/home.ts";
import { readRequest } from "../adapters/home/requests.ts";
import { layFloor } from "../adapters/landing/chains.ts";
import { hasDroppedCommits } from "../adapters/landing/dropped-commits.ts";
import {
  editFolder,
  fillWorktree,
  isOpenOn,
  isSpent,
  moveEditAside,
  readEditAt,
  removeEdit,
  unmergedPaths,
  whatIsUnfinished,
  writeEdit,
} from "../adapters/landing/edits.ts";
import { findFloor } from "../adapters/landing/floors.ts";
import { isCheckedOut, markPassed, promoteLanding, readLandingTip } from "../adapters/landing/local-branch.ts";
import { agentsCommits, readBranchWork, requirePublishable } from "../adapters/landing/own-work.ts";
import { supersedePushedLanding } from "../adapters/landing/pushed-branch.ts";
import { rememberForms, updateWorkRecord } from "../adapters/landing/work-records.ts";
import { readItemWork } from "../adapters/origin/taken.ts";
import { readPublishedProject } from "../adapters/project/project.ts";
import { landingBranch, pushedLanding } from "../domain/branches.ts";
import { requireNoForbiddenPath } from "../domain/collect.ts";
import type { Commit } from "../domain/commit.ts";
import type { CommitId, ItemId } from "../domain/ids.ts";
import { isWithin } from "../domain/path-folding.ts";
import { refusal } from "../domain/refusal.ts";
import type { LocatedItem } from "./checkout.ts";
import { findRunAtWork } from "./follow.ts";
import { askForEvidence, preflightCommit } from "./gates.ts";
import type { HandOff } from "./rows/hand-offs.ts";
import { readHandOffs, requireSighted } from "./rows/hand-offs.ts";
import { requireNotShipping } from "./rows/ships.ts";
import type { ItemWork } from "./rows/work.ts";
import { ui } from "./ui.ts";

/** The public shape of `edit`. */
export interface EditResult {
  readonly item: ItemId;
  readonly path: string;
  readonly conflicts: readonly string[];
  /** The command that checks the edit, and makes it the landing branch. */
  readonly next: string;
}

/** Makes a worktree with the item's work on today's default branch, or finds the one that is open. */
export async function startEdit({ checkout, item }: LocatedItem): Promise<EditResult> {
  const { root } = checkout;
  const { handOff, work, origin } = await requireEditable(checkout, item);
  await ensureHome();
  const folder = editFolder(checkout, item);
  const result = { item, path: folder, next: `abcd edit ${item} --done` };
  const local = await readLandingTip(root, item);

  const open = await readEditAt(folder);
  if (open && !(await isSpent(open))) {
    if (isOpenOn(open, work.report, local)) {
      if (open.made.base !== origin.base)
        ui.note(
          `The default branch has moved since this edit began. Commit there, then run \`git rebase origin/${origin.defaultBranch}\`.`,
        );
      return { ...result, conflicts: await unmergedPaths(folder) };
    }
    ui.note(`An earlier edit of ${item} has been moved to ${await moveEditAside(root, open)}`);
  }

  const replayer = { root, base: origin.base, committer: await requireIdentity(root, "committer") };
  const handedBack = handOff.remote?.tip;
  const { replayed, agents } =
    work.tip === handedBack
      ? await replayHandedBack(checkout, origin, replayer, handOff, work.tip)
      : await replayBuilt(checkout, origin, replayer, item, work.tip);
  const { conflicts, made } = await fillWorktree(replayer, folder, replayed);
  const taken = handedBack ? [{ commit: handedBack }] : [];
  const copies = agents.flatMap(({ id }) => replayed.copies.get(id) ?? []);
  await writeEdit({
    folder,
    item,
    checkout: root,
    report: work.report,
    agents: copies,
    conflicts,
    made,
    replaces: local,
    taken,
  });
  return { ...result, conflicts };
}

async function requireEditable(
  checkout: Checkout,
  item: ItemId,
): Promise<{ handOff: HandOff; work: ItemWork; origin: Origin }> {
  await requireNotShipping(checkout, item);
  if (await findRunAtWork(checkout, item)) throw refusal("still-running", { item });
  const {
    handOffs: [handOff],
    origin,
  } = requireSighted(await readHandOffs(checkout, item));
  if (!handOff) throw refusal("no-hand-off", { item });
  if (handOff.row.state === "landed") throw refusal("already-landed", { item });
  if (handOff.row.state === "dropped") throw refusal("work-dropped", { item });
  if (!handOff.work) throw refusal("nothing-to-edit", { item });
  return { handOff, work: handOff.work, origin };
}

interface Start {
  readonly replayed: Replayed;
  readonly agents: readonly Commit[];
}

async function replayBuilt(
  checkout: Checkout,
  origin: Origin,
  replayer: Replayer,
  item: ItemId,
  tip: CommitId,
): Promise<Start> {
  if (await hasDroppedCommits(checkout, item, tip, origin))
    throw refusal("base-dropped", { item, branch: landingBranch(item) });
  const agents = await agentsCommits(
    checkout.root,
    origin,
    item,
    await readBranchWork(checkout, origin.base, item, tip),
  );
  const floor = await findFloor(checkout, origin.base, item, tip);
  const today = await layFloor(checkout, origin, item, floor?.on ?? []);
  return { replayed: await replayBranch(replayer, today.commit, tip, floor?.commit), agents };
}

/** Work that has no landing branch, as after a conflict. It must keep every rule of collect first. */
async function replayHandedBack(
  checkout: Checkout,
  origin: Origin,
  replayer: Replayer,
  { row, run }: HandOff,
  tip: CommitId,
): Promise<Start> {
  const request = run && (await readRequest(run.progress.request));
  const isApproved = request && "allowToolingChanges" in request && request.allowToolingChanges;
  const allowToolingChanges = isApproved === true && (await readAttempt(request.id)).report?.tip === tip;
  const gathered = await gatherWork(checkout, origin, {
    item: row.item,
    branch: row.branch ?? "",
    tip,
    allowToolingChanges,
    ...(await readItemWork(checkout, origin, [row.item])).get(row.item)?.consent,
  });

  // Whole first, so that one conflict holds all that is left.
  const whole = gathered.earlier && (await assembleWork(replayer, gathered.earlier, gathered));
  const replayed = !whole
    ? await assembleWork(replayer, gathered.floor, gathered)
    : whole.conflict
      ? whole
      : await replayBranch(replayer, gathered.floor, whole.head, gathered.earlierFloor);
  // The commits have been held to the rules just now, with an approval that only this hand-off knows of.
  return { replayed, agents: allowToolingChanges ? [] : gathered.work };
}

/** Runs the gates on what the person has committed in the edit, and makes that the item's landing branch. */
export async function finishEdit({ checkout, item }: LocatedItem): Promise<PassedGates & { commit: CommitId }> {
  const { root } = checkout;
  const edit = await readEditAt(editFolder(checkout, item));
  if (!edit) throw refusal("no-edit", { item });
  const { folder, replaces, taken } = edit;
  const { work, origin } = await requireEditable(checkout, item);
  if (work.report !== edit.report) throw refusal("edit-outdated", { item, folder });

  const commit = (await resolveCommit(folder, "HEAD")) ?? origin.base;
  const commits = await readCommits(root, [commit, `^${origin.base}`]);
  const problem =
    (await whatIsUnfinished(edit)) ??
    (commits.length === 0 && commit !== edit.made.head ? "holds no commit that the default branch lacks" : undefined);
  if (problem) throw refusal("edit-unfinished", { item, folder, problem });
  if (edit.conflicts.length > 0 && commit === edit.made.head) throw refusal("edit-aborted", { item, folder });
  for (const each of commits) requireNoForbiddenPath(each, item);
  await requirePublishable(root, origin.base, (await readPublishedProject(root, origin)).config, item, commits);

  const local = await readLandingTip(root, item);
  if (local !== replaces && local !== commit) throw refusal("edit-outdated", { item, folder });
  const ref = `refs/heads/${landingBranch(item)}`;
  if (local !== commit && (await isCheckedOut(root, ref)))
    throw refusal("edit-branch-in-use", { item, branch: landingBranch(item) });
  const passed = await preflightCommit(
    checkout,
    origin,
    commit,
    `Mend it in ${folder}, commit, and run \`abcd edit ${item} --done\` again.`,
  );

  const own = commits.flatMap(({ id }) => (edit.agents.includes(id) ? [] : [id]));
  await updateWorkRecord(checkout, item, (record) => ({ own: [...new Set([...record.own, ...own])] }));
  await rememberForms(checkout, [
    { item, report: work.report, base: await forkPoint(root, origin.base, commit), commit },
  ]);
  const pushed = pushedLanding(origin, item)?.tip;
  if (pushed && replaces && (await isAncestor(root, pushed, replaces)) && !(await isAncestor(root, pushed, commit)))
    await supersedePushedLanding(root, item, pushed);
  await promoteLanding(checkout, item, { commit, replaces, taken });
  await markPassed(root, item, commit);
  await askForEvidence(checkout, origin, item, commit);

  // A shell that stands in the folder would be left nowhere.
  if (isWithin(process.cwd(), await realpath(folder)))
    await writeEdit({ ...edit, replaces: commit, finishedAt: commit });
  else await removeEdit(root, edit);
  return { ...passed, commit };
}
