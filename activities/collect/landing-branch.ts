import { landingBranch, pushedLanding } from "../../domain/branches.ts";
import type { Commit } from "../../domain/commit.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { fetchCommits } from "../git/clone.ts";
import type { Origin } from "../git/fetch.ts";
import { git } from "../git/git.ts";
import { isAncestor, mergeConflicts, resolveCommit } from "../git/history.ts";
import { landedAmong } from "../git/landed.ts";

const lastBuiltRef = (item: ItemId): string => `refs/abcd/landing/${item}`;
const supersededRef = (item: ItemId): string => `refs/abcd/superseded/${item}`;

/** The pushed landing branch's tip, where new work can go on top of it: it has not landed, and still merges. */
export async function growingLanding(root: string, origin: Origin, item: ItemId): Promise<CommitId | undefined> {
  const tip = pushedLanding(origin.branches, item)?.tip;
  if (!tip || (await landedAmong(root, origin.base, [{ item, tip }])).size > 0) return undefined;
  return (await mergeConflicts(root, origin.base, tip)).length === 0 ? tip : undefined;
}

/** The work that `pushed` lacks, under any commit id. */
export async function missingFrom(root: string, pushed: CommitId, work: readonly Commit[]): Promise<Commit[]> {
  const last = work.at(-1);
  const missing = last ? await git(root, ["rev-list", "--cherry-pick", "--right-only", `${pushed}...${last.id}`]) : "";
  return work.filter(({ id }) => missing.includes(id));
}

/** Records that the landing branch was built afresh, knowing of this pushed tip. */
export async function supersede(root: string, item: ItemId, pushed: CommitId): Promise<void> {
  await git(root, ["update-ref", supersededRef(item), pushed]);
}

/** The branch on origin that takes `head` as a fast-forward. It is a new one only where collect gave up the old. */
export async function branchToPush(root: string, origin: Origin, item: ItemId, head: CommitId): Promise<string> {
  const pushed = pushedLanding(origin.branches, item);
  if (!pushed) return landingBranch(item);
  if (await isAncestor(root, pushed.tip, head)) return pushed.name;
  if (pushed.tip === (await resolveCommit(root, supersededRef(item)))) return pushed.successor;
  throw refusal("landing-behind", { item, branch: pushed.name });
}

/** Moves the landing branch to a commit with the same tree, which leaves a working tree that has it checked out clean. */
export async function replaceLanding(root: string, item: ItemId, old: CommitId, next: CommitId): Promise<void> {
  await git(root, ["update-ref", `refs/heads/${landingBranch(item)}`, next, old]);
  if (old === (await resolveCommit(root, lastBuiltRef(item))))
    await git(root, ["update-ref", lastBuiltRef(item), next]);
}

/** Points `collect/<item>` at the clone's commit, unless that would move the person's working tree or lose a commit of theirs. */
export async function publishLanding(root: string, clone: string, item: ItemId, commit: CommitId): Promise<void> {
  const branch = landingBranch(item);
  const [ref, lastBuilt] = [`refs/heads/${branch}`, lastBuiltRef(item)];
  const current = await resolveCommit(root, ref);
  if (current === commit) return;
  if (current) {
    await fetchCommits(root, clone, [commit]);
    const isCheckedOut = (await git(root, ["for-each-ref", "--format=%(worktreepath)", ref])) !== "";
    const losesNothing =
      current === (await resolveCommit(root, lastBuilt)) || (await isAncestor(root, current, commit));
    if (isCheckedOut || !losesNothing) throw refusal("landing-branch-in-use", { item, branch });
  }
  await fetchCommits(root, clone, [`+${commit}:${ref}`, `+${commit}:${lastBuilt}`]);
}
