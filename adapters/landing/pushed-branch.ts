import { landingNameOn, pushedLanding } from "../../domain/branches.ts";
import type { Commit } from "../../domain/commit.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { git } from "../git/git.ts";
import { isAncestor, resolveCommit } from "../git/history.ts";
import { landedAmong } from "../git/landed.ts";
import { mergeConflicts } from "../git/merge.ts";
import { hasDroppedCommits } from "./dropped-commits.ts";

const supersededRef = (item: ItemId): string => `refs/abcd/superseded/${item}`;

/** The pushed landing branch's tip, where new work can go on top of it: it has not landed, still merges, and may still land. */
export async function extendablePushedLanding(
  checkout: Checkout,
  origin: Origin,
  item: ItemId,
): Promise<CommitId | undefined> {
  const { root } = checkout;
  const tip = pushedLanding(origin, item)?.tip;
  if (!tip || tip === (await resolveCommit(root, supersededRef(item)))) return undefined;
  if ((await landedAmong(root, origin.base, [{ item, tip }])).size > 0) return undefined;
  return (await mergeConflicts(root, origin.base, tip)).length > 0 ||
    (await hasDroppedCommits(checkout, item, tip, origin))
    ? undefined
    : tip;
}

/** The work that `pushed` lacks, under any commit id. */
export async function commitsMissingFrom(root: string, pushed: CommitId, work: readonly Commit[]): Promise<Commit[]> {
  const last = work.at(-1);
  const missing = last ? await git(root, ["rev-list", "--cherry-pick", "--right-only", `${pushed}...${last.id}`]) : "";
  return work.filter(({ id }) => missing.includes(id));
}

/** Records that the landing branch was built afresh, knowing of this pushed tip. */
export async function supersedePushedLanding(root: string, item: ItemId, pushed: CommitId): Promise<void> {
  await git(root, ["update-ref", supersededRef(item), pushed]);
}

/** The branch on origin that takes `head` as a fast-forward. It is a new one only where collect gave up the old. */
export async function branchToPush(root: string, origin: Origin, item: ItemId, head: CommitId): Promise<string> {
  const pushed = pushedLanding(origin, item);
  if (!pushed) return landingNameOn(origin, item);
  if (await isAncestor(root, pushed.tip, head)) return pushed.name;
  if (pushed.tip === (await resolveCommit(root, supersededRef(item)))) return pushed.successor;
  throw refusal("landing-behind", { item, branch: pushed.name });
}

/** By item, the tip of a landing branch that `prune` has deleted on origin. It may be all that shows that the work has landed. */
export const PRUNED_LANDINGS = "refs/abcd/pruned/";

export async function keepPrunedLanding(root: string, item: ItemId, tip: CommitId): Promise<void> {
  await git(root, ["update-ref", PRUNED_LANDINGS + item, tip]);
}
