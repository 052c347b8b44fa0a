import { signOfLifeBranch } from "../../domain/branches.ts";
import type { ItemId } from "../../domain/ids.ts";
import { bookkeepingMessage } from "../../domain/skip-ci.ts";
import type { Checkout } from "../git/checkout.ts";
import { git, tryGit } from "../git/git.ts";
import { commitOwn, pushOwn } from "../git/own-commits.ts";

/** Tells the sender that the session has begun, by a branch with no files. */
export async function pushSignOfLife(
  checkout: Checkout,
  item: ItemId,
  wipBranch: string,
  attempt: string,
): Promise<{ isSigned: boolean }> {
  const emptyTree = await git(checkout.root, ["hash-object", "-w", "-t", "tree", "/dev/null"]);
  const message = bookkeepingMessage(`abcd started: ${item}`);
  const commit = await commitOwn(checkout.root, emptyTree, [], message);
  return { isSigned: (await pushOwn(checkout, commit, signOfLifeBranch(wipBranch, attempt))) !== commit };
}

/** Deletes those that the last fetch saw for these items. They hold nothing, so an origin that keeps one is no fault. */
export async function deleteSignsOfLife(root: string, items: readonly ItemId[]): Promise<void> {
  if (items.length === 0) return;
  const patterns = items.map((item) => `refs/remotes/origin/**/abcd-wip/${signOfLifeBranch(item)}*`);
  const refspecs = await git(root, ["for-each-ref", "--format=:refs/heads/%(refname:lstrip=3)", ...patterns]);
  if (refspecs !== "") await tryGit(root, ["push", "--no-follow-tags", "origin", ...refspecs.split("\n")]);
}
