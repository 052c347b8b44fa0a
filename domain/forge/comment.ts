import * as z from "zod";

export type Author = "maintainer" | "actions" | "outsider";

export interface Comment {
  readonly id: number;
  /** Without abcd's marker. */
  readonly body: string;
  readonly url: string;
  readonly updatedAt: string;
  readonly author: Author;
}

/** What an issue and a comment both say of their author. A deleted account is null. */
export const Authored = z.object({
  user: z.object({ login: z.string(), type: z.string() }).nullable(),
  author_association: z.string().nullish(),
});

export const ForgeComment = Authored.extend({
  id: z.number(),
  body: z.string().default(""),
  html_url: z.string(),
  updated_at: z.string(),
});
export type ForgeComment = z.infer<typeof ForgeComment>;

const MAINTAINERS = ["OWNER", "MEMBER", "COLLABORATOR"];
// No person's login can hold a bracket.
const ACTIONS_BOT = "github-actions[bot]";
const MARKER = /(?:\r?\n){0,2}<!-- abcd:[0-9a-f]{16} -->\s*$/;

export function authorOf({ user, author_association }: z.infer<typeof Authored>): Author {
  if (user?.login === ACTIONS_BOT) return "actions";
  return MAINTAINERS.includes(author_association ?? "") ? "maintainer" : "outsider";
}

export function commentOf(comment: ForgeComment): Comment {
  const { id, body, html_url: url, updated_at: updatedAt } = comment;
  return { id, body: body.replace(MARKER, ""), url, updatedAt, author: authorOf(comment) };
}

export function isPostedByAbcd(body: string): boolean {
  return MARKER.test(body);
}

/** Ends a comment that abcd posts, unseen on the page. `digest` is a hash of the body, in hex. */
export function markerFor(digest: string): string {
  return `<!-- abcd:${digest.slice(0, 16)} -->`;
}
