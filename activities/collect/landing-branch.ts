import { landingBranch } from "../../domain/branches.ts";
import type { Commit } from "../../domain/commit.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { fetchCommits } from "../git/clone.ts";
import type { Origin } from "../git/fetch.ts";
import { git } from "../git/git.ts";
import { isAncestor, resolveCommit } from "../git/history.ts";
import { landedAmong } from "../git/landed.ts";

/** Where the landing branch starts, and what to put on it. One that has been pushed, and has not landed, only grows. */
export async function landingStart(
  root: string,
  origin: Origin,
  item: ItemId,
  work: readonly Commit[],
): Promise<{ onto: CommitId; picks: readonly Commit[] }> {
  const pushed = origin.branches.get(landingBranch(item));
  const last = work.at(-1);
  if (!pushed || !last || (await landedAmong(root, origin.base, [{ item, tip: pushed }])).size > 0)
    return { onto: origin.base, picks: work };
  const missing = await git(root, ["rev-list", "--cherry-pick", "--right-only", `${pushed}...${last.id}`]);
  return { onto: pushed, picks: work.filter(({ id }) => missing.includes(id)) };
}

/** Points `collect/<item>` at the clone's commit, unless that would move the person's working tree or lose a commit of theirs. */
export async function publishLanding(root: string, clone: string, item: ItemId, commit: CommitId): Promise<void> {
  const branch = landingBranch(item);
  const [ref, lastBuilt] = [`refs/heads/${branch}`, `refs/abcd/landing/${item}`];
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
