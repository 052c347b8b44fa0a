import { join } from "node:path";
import type { CommitId } from "../../domain/ids.ts";
import { rootCommits } from "../git/commits.ts";
import { homePath } from "./home.ts";

/** The folder in the home for one repository's clones, named for its root commit. */
export async function clonesFolder(root: string, base: CommitId): Promise<string> {
  const [rootCommit = base] = await rootCommits(root, base);
  return homePath("worktrees", rootCommit);
}

/** Where in `clones` the sessions that run on this computer have theirs. */
export function sessionsFolder(clones: string): string {
  return join(clones, "sessions");
}
