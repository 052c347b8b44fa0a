import type { CommitId } from "../../domain/ids.ts";
import { requireMergeable } from "../../domain/push/wip-guard.ts";
import { refusal } from "../../domain/refusal.ts";
import { changedPaths, forkPoint, resolveCommit } from "../git/history.ts";

/** Refuses a pull request from a work-in-progress branch, or one that adds a report. */
export async function checkPullRequest(root: string, sourceRef: string, base: string, head: string): Promise<void> {
  // An unset variable in a job gives an empty name, which has no segment to object to.
  if (sourceRef.trim() === "") throw refusal("usage", { verb: "wip-guard", problem: "The source ref is empty." });
  const [from, to] = [await requireCommit(root, base), await requireCommit(root, head)];
  requireMergeable(sourceRef.trim(), await changedPaths(root, await forkPoint(root, from, to), to, "A"));
}

async function requireCommit(root: string, name: string): Promise<CommitId> {
  const commit = await resolveCommit(root, name);
  if (!commit) throw refusal("unknown-commit", { name });
  return commit;
}
