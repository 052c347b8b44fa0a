import type { CommitId, ItemId } from "./ids.ts";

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

const CLOSING =
  /\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing))\b:?\s*((?:[\w.-]{1,100}\/[\w.-]{1,100})?#\d+|gh-\d+|https?:\/\/\S{1,300}?\/(?:issues|pull)\/\d+)/gi;

/** The issues, other than `item`, that a forge closes when commits with these messages reach the default branch. */
export function otherIssuesClosedBy(messages: readonly string[], item: ItemId): string[] {
  const named = messages.flatMap((message) => [...message.matchAll(CLOSING)].map(([, issue = ""]) => issue));
  return [...new Set(named)].filter((issue) => issue.toLowerCase().replace(/^#/, "gh-") !== item);
}
