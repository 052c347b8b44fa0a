import * as z from "zod";
import type { ForgeIssue } from "../../../domain/forge/issue.ts";
import type { Check, Comment, PullRequest, Review, ReviewComment, Writing } from "../../../domain/forge/records.ts";
import { CommitId } from "../../../domain/ids.ts";
import { Text } from "../api.ts";
import { withoutMarker } from "../comments.ts";
import type { Posted } from "../forge.ts";

// What GitHub sends, and how each reads in abcd's words.

const MAINTAINERS = ["OWNER", "MEMBER", "COLLABORATOR"];
// No person's login can hold a bracket.
const ACTIONS_BOT = "github-actions[bot]";

const Written = z.object({
  body: Text,
  /** Null for a deleted account. */
  user: z.object({ login: z.string(), type: z.string() }).nullable(),
  author_association: Text,
});

function writingOf({ body, user, author_association }: z.infer<typeof Written>): Writing {
  const author =
    user?.login === ACTIONS_BOT ? "actions" : MAINTAINERS.includes(author_association) ? "maintainer" : "outsider";
  return {
    ...withoutMarker(body),
    author,
    login: user?.login,
    isByBot: user?.type === "Bot",
  };
}

export const RawComment = Written.extend({ id: z.number(), html_url: z.string(), updated_at: z.string() });

export function commentOf(raw: z.infer<typeof RawComment>): Comment {
  return { ...writingOf(raw), id: raw.id, url: raw.html_url, updatedAt: raw.updated_at };
}

export const GithubComment = RawComment.transform(commentOf);

export const GithubReviewComment = RawComment.extend({
  path: z.string(),
  /** Null once the line has changed. */
  line: z.number().nullish(),
  original_line: z.number().nullish(),
  /** `commit_id` moves with the head, so only this says what was reviewed. */
  original_commit_id: z.string().nullish(),
  in_reply_to_id: z.number().nullish(),
}).transform(
  (raw): ReviewComment => ({
    ...commentOf(raw),
    location: [raw.path, raw.line ?? raw.original_line].filter(Boolean).join(":"),
    isOutdated: !raw.line && Boolean(raw.original_line),
    commit: raw.original_commit_id ?? undefined,
    isReply: Boolean(raw.in_reply_to_id),
  }),
);

/** Gives none for a review that is pending or dismissed. */
export const GithubReview = Written.extend({
  state: z.string(),
  commit_id: z.string().nullish(),
  submitted_at: Text,
}).transform((raw): Review[] => {
  if (raw.state === "PENDING" || raw.state === "DISMISSED") return [];
  const decision =
    raw.state === "APPROVED" ? "approved" : raw.state === "CHANGES_REQUESTED" ? "changes-requested" : "commented";
  return [{ ...writingOf(raw), decision, commit: raw.commit_id ?? undefined, submittedAt: raw.submitted_at }];
});

export const GithubIssue = Written.extend({
  number: z.number(),
  title: z.string(),
  state: z.string(),
  html_url: z.string(),
  labels: z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])),
  state_reason: z.string().nullish(),
  pull_request: z.unknown().optional(),
  issue_dependencies_summary: z.object({ blocked_by: z.number() }).nullish(),
}).transform(
  (raw): ForgeIssue => ({
    ...writingOf(raw),
    number: raw.number,
    title: raw.title,
    url: raw.html_url,
    labels: raw.labels,
    isOpen: raw.state === "open",
    isUnwanted: raw.state !== "open" && ["not_planned", "duplicate"].includes(raw.state_reason ?? ""),
    isPullRequest: Boolean(raw.pull_request),
    openBlockerCount: raw.issue_dependencies_summary?.blocked_by ?? 0,
  }),
);

/** Null once a fork has been deleted. */
const Repository = z.object({ id: z.number(), full_name: z.string().optional() }).nullish();

export const RawPull = z.object({
  number: z.number(),
  html_url: z.string(),
  node_id: z.string(),
  draft: z.boolean().default(false),
  body: Text,
  head: z.object({ ref: z.string(), sha: CommitId, repo: Repository }),
  base: z.object({ repo: Repository }),
});

export function pullRequestOf(raw: z.infer<typeof RawPull>): PullRequest {
  return { number: raw.number, url: raw.html_url, nodeId: raw.node_id, isDraft: raw.draft, head: raw.head.sha };
}

export const GithubCheck = z
  .object({
    id: z.number(),
    name: z.string(),
    head_sha: z.string(),
    app: z.object({ slug: z.string().optional() }).nullish(),
    status: z.string(),
    conclusion: Text,
    started_at: Text,
    completed_at: Text,
    output: z.object({ title: Text, summary: Text }).prefault({}),
  })
  .transform(
    ({ id, name, conclusion, ...raw }): Check => ({
      id,
      name,
      conclusion,
      commit: raw.head_sha,
      app: raw.app?.slug,
      isFinished: raw.status === "completed",
      startedAt: raw.started_at,
      completedAt: raw.completed_at,
      output: `${raw.output.title}\n\n${raw.output.summary}`,
    }),
  );

export const GithubPosted = z
  .object({ html_url: z.string(), number: z.number() })
  .transform(({ html_url, number }): Posted => ({ url: html_url, number }));
