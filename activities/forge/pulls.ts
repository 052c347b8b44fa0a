import * as z from "zod";
import { CheckRun, ForgePull, ForgeReview, ReviewComment } from "../../domain/forge/pull.ts";
import type { CommitId } from "../../domain/ids.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import { describeFeedback, type Feedback } from "../../domain/review/feedback.ts";
import { type Forge, PAGE_SIZE } from "./client.ts";

export interface PullRequest {
  number: number;
  url: string;
  nodeId: string;
  isDraft: boolean;
  head: CommitId;
}

const MOST_CHECK_PAGES = 10;
const CheckRuns = z.object({ check_runs: z.array(CheckRun) });
const Merging = z.object({ merged: z.boolean(), base: z.object({ ref: z.string() }) });
const Statuses = z.object({ statuses: z.array(z.object({ context: z.string(), state: z.string() })) });

const MARK_READY = `mutation($id: ID!) {
  markPullRequestReadyForReview(input: { pullRequestId: $id }) { pullRequest { isDraft } }
}`;
const Readied = z.object({
  data: z
    .object({ markPullRequestReadyForReview: z.object({ pullRequest: z.object({ isDraft: z.boolean() }) }).nullable() })
    .nullish(),
  errors: z.array(z.object({ message: z.string() })).default([]),
});

/** The open pull request from this repository's own branch. A fork's branch of the same name is someone else's. */
export async function findOpenPull(forge: Forge, branch: string): Promise<PullRequest | undefined> {
  const filter = new URLSearchParams({ state: "open", head: `${forge.repo.split("/")[0]}:${branch}` });
  const pulls = await forge.list(`pulls?${filter}`, ForgePull);
  const pull = pulls.find(({ head, base }) => head.ref === branch && head.repo?.id === base.repo?.id);
  return pull && pullRequestOf(pull);
}

export async function readPull(forge: Forge, number: number): Promise<PullRequest> {
  return pullRequestOf(await forge.get(`pulls/${number}`, ForgePull));
}

export async function isMergedInto(forge: Forge, number: number, branch: string): Promise<boolean> {
  const { merged, base } = await forge.get(`pulls/${number}`, Merging);
  return merged && base.ref === branch;
}

function pullRequestOf(pull: ForgePull): PullRequest {
  return { number: pull.number, url: pull.html_url, nodeId: pull.node_id, isDraft: pull.draft, head: pull.head.sha };
}

/** REST has no call for this. GraphQL answers 200 when it refuses, too. */
export async function markReady(forge: Forge, { number, nodeId, isDraft }: PullRequest): Promise<void> {
  if (!isDraft) return;
  const mutation = { query: MARK_READY, variables: { id: nodeId } };
  const { data, errors } = await forge.send("POST", "/graphql", mutation, Readied);
  if (data?.markPullRequestReadyForReview?.pullRequest.isDraft === false) return;
  throw refusal("pull-not-readied", { number }, errors.map(({ message }) => message).join("\n"));
}

export async function isPublicRepository(forge: Forge): Promise<boolean> {
  return !(await forge.get("", z.object({ private: z.boolean() }))).private;
}

export async function readDescription(forge: Forge, pull: number): Promise<string> {
  return (await forge.get(`pulls/${pull}`, ForgePull)).body;
}

export function listReviews(forge: Forge, pull: number): Promise<ForgeReview[]> {
  return forge.list(`pulls/${pull}/reviews`, ForgeReview);
}

export function listReviewComments(forge: Forge, pull: number): Promise<ReviewComment[]> {
  return forge.list(`pulls/${pull}/comments`, ReviewComment);
}

/** The latest run of each check. None for a token that may not read checks, as a fine-grained one may not. */
export async function listCheckRuns(forge: Forge, commit: CommitId): Promise<CheckRun[]> {
  const runs: CheckRun[] = [];
  for (let page = 1; page <= MOST_CHECK_PAGES && runs.length === (page - 1) * PAGE_SIZE; page++) {
    const path = `commits/${commit}/check-runs?filter=latest&per_page=${PAGE_SIZE}&page=${page}`;
    runs.push(...((await forge.get(path, CheckRuns).catch(ifClosed))?.check_runs ?? []));
  }
  return runs;
}

/** For a retry's brief: collaborators' reviews and review comments, and the head's failed checks. Not yet scanned. */
export async function readPullFeedback(forge: Forge, { number, head }: PullRequest): Promise<string[]> {
  const [reviews, comments, runs, statuses] = await Promise.all([
    listReviews(forge, number),
    listReviewComments(forge, number),
    listCheckRuns(forge, head),
    listStatuses(forge, head),
  ]);
  return describeFeedback({ reviews, comments, checks: [...runs, ...statuses] });
}

/** Many CI services report a commit status, not a check run. */
async function listStatuses(forge: Forge, commit: CommitId): Promise<Feedback["checks"]> {
  const combined = await forge.get(`commits/${commit}/status?per_page=${PAGE_SIZE}`, Statuses).catch(ifClosed);
  return (combined?.statuses ?? []).map(({ context, state }) => ({ name: context, conclusion: state }));
}

/** For `.catch`, where a list that this server lacks, or that this token may not read, counts as empty. */
export function ifClosed(error: unknown): undefined {
  if (isRefusal(error, "forge-refused", "forge-not-found")) return undefined;
  throw error;
}
