import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { reportPath } from "../../domain/paths.ts";
import { commitOwn } from "../git/bookkeeping.ts";
import { git } from "../git/git.ts";

/** A commit on top of `parent` that holds the report alone, whatever is staged. */
export async function commitReport(root: string, parent: CommitId, item: ItemId, text: string): Promise<CommitId> {
  const scratch = await mkdtemp(join(tmpdir(), "abcd-index-"));
  try {
    const options = { env: { GIT_INDEX_FILE: join(scratch, "index") }, config: ["core.splitIndex=false"] };
    const blob = await git(root, ["hash-object", "-w", "--stdin"], { input: text });
    await git(root, ["read-tree", parent], options);
    await git(
      root,
      ["update-index", "--verbose", "--add", "--replace", "--cacheinfo", `100644,${blob},${reportPath(item)}`],
      options,
    );
    const tree = await git(root, ["write-tree"], options);
    return await commitOwn(root, tree, [parent], `abcd report: ${item}\n\nAssisted-by: abcd:dev\n`);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Puts the session on the pushed report commit, leaving its uncommitted changes as they are. */
export async function adoptReportCommit(root: string, branch: string, commit: CommitId, item: ItemId): Promise<void> {
  await git(root, ["restore", `--source=${commit}`, "--staged", "--worktree", "--", reportPath(item)]);
  await git(root, ["switch", "--no-track", "-C", branch, commit]);
}
