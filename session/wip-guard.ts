import { repositoryRoot } from "../adapters/git/checkout.ts";
import { changedPaths, forkPoint, resolveCommit } from "../adapters/git/history.ts";
import type { CommitId } from "../domain/ids.ts";
import { requireMergeable } from "../domain/push/wip-guard.ts";
import { misuse, refusal } from "../domain/refusal.ts";

/** Refuses a pull request from a work branch, or one that adds a report. */
export async function checkPullRequest(sourceRef: string, base: string, head: string): Promise<void> {
  const root = await repositoryRoot(process.cwd());
  // An unset variable in a job gives an empty name, which has no segment to object to.
  if (sourceRef.trim() === "") throw misuse("wip-guard", "The source ref is empty.");
  const [from, to] = [await requireCommit(root, base), await requireCommit(root, head)];
  requireMergeable(sourceRef.trim(), await changedPaths(root, await forkPoint(root, from, to), to, "A"));
}

async function requireCommit(root: string, name: string): Promise<CommitId> {
  const commit = await resolveCommit(root, name);
  if (!commit) throw refusal("unknown-commit", { name });
  return commit;
}
