import { createHash } from "node:crypto";
import type { ForgeAddress } from "../forge/records.ts";
import { parseIssueUrl } from "../ids.ts";
import { refusal } from "../refusal.ts";
import { blockIn } from "../review/bot.ts";
import { BOTS } from "../review/bots/registry.ts";
import { describeFindings, type Finding } from "../scan/finding.ts";

export type Post =
  | { operation: "pr-comment" | "issue-comment"; target: number; body: string }
  | { operation: "reply"; target: number; comment: number; body: string }
  | { operation: "pr-title"; target: number; title: string }
  | { operation: "pr-body"; target: number; body: string }
  | { operation: "pr-create"; title: string; body: string; head: string; base: string; draft: boolean }
  | { operation: "issue-create"; title: string; body: string };

/** A person can confirm MEDIUM findings with a token. With nobody there to ask, they are masked. */
export type Consent = { confirm?: string } | "unattended";

const TITLE_MAX_CHARACTERS = 256;
/** GitHub takes 65,536, and a comment needs room for abcd's marker. */
export const BODY_MAX_CHARACTERS = 65_500;

/** Each text that the post publishes, by its field's name. */
export function textsOf(post: Post): [field: string, text: string][] {
  const texts = { ...("title" in post && { title: post.title }), ...("body" in post && { body: post.body }) };
  return Object.entries(texts);
}

export function requireWellFormed(post: Post): void {
  const problem = ("title" in post && titleProblem(post.title)) || ("body" in post && bodyProblem(post));
  if (problem) throw refusal("post-malformed", { problem });
}

function titleProblem(title: string): string | undefined {
  if (title.trim() === "") return "the title is blank";
  if (/[\r\n]/.test(title)) return "the title has more than one line";
  return [...title].length > TITLE_MAX_CHARACTERS ? `the title is over ${TITLE_MAX_CHARACTERS} characters` : undefined;
}

function bodyProblem({ operation, body }: Extract<Post, { body: string }>): string | undefined {
  if (body.trim() === "" && !operation.endsWith("-create")) return "the body is blank";
  return [...body].length > BODY_MAX_CHARACTERS ? `the body is over ${BODY_MAX_CHARACTERS} characters` : undefined;
}

/** Refuses unless the post has no findings and no token, or has the token that was given for exactly this post. */
export function requireConfirmed(
  post: Post,
  { host, repo }: ForgeAddress,
  findings: readonly Finding[],
  confirm: string | undefined,
): void {
  // Findings never hold what they matched, so only the text itself tells one flagged address from another.
  const fields = Object.entries(post).toSorted(([one], [other]) => one.localeCompare(other));
  const digested = JSON.stringify([host, repo.toLowerCase(), fields, findings]);
  const token = createHash("sha256").update(digested).digest("hex").slice(0, 16);
  if (findings.length === 0) {
    if (confirm !== undefined) throw refusal("post-token-stale", {});
  } else if (confirm?.trim() !== token) {
    const stale = confirm === undefined ? undefined : "The token given is for another text or destination.";
    throw refusal("post-unconfirmed", { findings: describeFindings(findings), token }, stale);
  }
}

/** The number in `12`, `#12`, or an issue's or a pull request's URL. The caller checks the URL's repository. */
export function parseTarget(typed: string): number {
  return positive(parseIssueUrl(typed)?.digits ?? typed.trim().replace(/^#/, ""), typed, "an issue or a pull request");
}

/** The id of a review comment, alone or at the end of its URL. */
export function parseReviewComment(typed: string): number {
  return positive(typed.trim().replace(/^.*#(?:(?:discussion_)?r|note_)/, ""), typed, "a review comment");
}

function positive(digits: string, text: string, what: string): number {
  if (!/^0*[1-9]\d{0,14}$/.test(digits)) throw refusal("bad-target", { text, what });
  return Number(digits);
}

/** A new description, followed by the blocks that bots keep in the current one. An older copy of a block gives way. */
export function withBotBlocks(next: string, current: string): string {
  return BOTS.reduce((description, { descriptionBlock }) => {
    const block = blockIn(current, descriptionBlock);
    if (!block) return description;
    const copy = blockIn(description, descriptionBlock);
    return copy ? description.replace(copy, () => block) : `${description}\n\n${block}`;
  }, next);
}
