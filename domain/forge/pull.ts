import * as z from "zod";
import { CommitId } from "../ids.ts";
import { Authored, ForgeComment } from "./comment.ts";

/** GitHub gives null, or nothing, for a text that was left empty. */
const Text = z
  .string()
  .nullish()
  .transform((text) => text ?? "");
/** Null once a fork has been deleted. */
const Repository = z.object({ id: z.number() }).nullish();

export const ForgePull = z.object({
  number: z.number(),
  html_url: z.string(),
  node_id: z.string(),
  draft: z.boolean().default(false),
  body: Text,
  head: z.object({ ref: z.string(), sha: CommitId, repo: Repository }),
  base: z.object({ repo: Repository }),
});
export type ForgePull = z.infer<typeof ForgePull>;

export const ForgeReview = Authored.extend({
  id: z.number(),
  state: z.string(),
  body: Text,
  commit_id: z.string().nullish(),
  submitted_at: Text,
});
export type ForgeReview = z.infer<typeof ForgeReview>;

export const ReviewComment = ForgeComment.extend({
  path: z.string(),
  /** Null once the line has changed. */
  line: z.number().nullish(),
  original_line: z.number().nullish(),
  /** `commit_id` moves with the head, so only this says what was reviewed. */
  original_commit_id: z.string().nullish(),
  in_reply_to_id: z.number().nullish(),
});
export type ReviewComment = z.infer<typeof ReviewComment>;

export const CheckRun = z.object({
  id: z.number(),
  name: z.string(),
  head_sha: z.string(),
  app: z.object({ slug: z.string().optional() }).nullish(),
  status: z.string(),
  conclusion: Text,
  started_at: Text,
  completed_at: Text,
  output: z.object({ title: Text, summary: Text }).prefault({}),
});
export type CheckRun = z.infer<typeof CheckRun>;

/** A review that was submitted, and not dismissed since. */
export function isStanding({ state }: ForgeReview): boolean {
  return state !== "PENDING" && state !== "DISMISSED";
}

export function placeOf({ path, line, original_line }: ReviewComment): string {
  return [path, line ?? original_line].filter(Boolean).join(":");
}
