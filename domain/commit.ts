import type { CommitId } from "./ids.ts";

export interface Identity {
  readonly name: string;
  readonly email: string;
}

export interface Commit {
  readonly id: CommitId;
  readonly parents: CommitId[];
  readonly tree: string;
  /** As recorded, with no mailmap applied. */
  readonly author: Identity;
  readonly committer: Identity;
  /** ISO 8601, in UTC. */
  readonly committedAt: string;
  readonly message: string;
  /** Changed against the first parent. A rename gives both its paths. */
  readonly paths: string[];
}

export function shortId(id: string): string {
  return id.slice(0, 12);
}
