import * as z from "zod";
import type { PullRequest, Review, ReviewComment } from "../../../domain/forge/records.ts";
import { CommitId } from "../../../domain/ids.ts";
import { refusal } from "../../../domain/refusal.ts";
import { howToMarkReady } from "../../../domain/ship/progress.ts";
import { type ForgeApi, ifUnavailable, Text } from "../api.ts";
import { mapInTurn } from "../comments.ts";
import type { PullCalls } from "../forge.ts";
import { type ReadWriting, Written } from "./authors.ts";
import { commentOf, GiteaPosted, RawComment, Time } from "./issues.ts";

/** A draft is a pull request whose title starts so. These are the prefixes that a server has by default. */
const DRAFT = "WIP: ";
const DRAFT_PREFIXES = /^(?:(?:WIP:|\[WIP\])\s*)+/i;
const DECISIONS: Readonly<Record<string, Review["decision"]>> = {
  APPROVED: "approved",
  REQUEST_CHANGES: "changes-requested",
  COMMENT: "commented",
};

/** `label` keeps the branch's name after `ref` has lost it. */
const Side = z.object({ label: Text, repo_id: z.number() });
const ListedPull = z.object({ number: z.number(), head: Side, base: Side });
const RawPull = z.object({
  id: z.number(),
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  body: Text,
  draft: z.boolean().optional(),
  merged: z.boolean(),
  head: z.object({ sha: CommitId }),
  base: z.object({ ref: z.string() }),
});
const RawReview = Written.extend({
  id: z.number(),
  state: z.string(),
  commit_id: Text,
  submitted_at: Time,
  dismissed: z.boolean(),
  comments_count: z.number(),
});
const RawReviewComment = RawComment.extend({
  path: z.string(),
  /** The line in the new file, or else 0 and the line in the old one. */
  position: z.number(),
  original_position: z.number(),
});
const Status = z.object({ id: z.number(), context: z.string(), status: z.string() });

function pullRequestOf({ id, number, html_url, title, draft, head }: z.infer<typeof RawPull>): PullRequest {
  return { number, url: html_url, nodeId: String(id), isDraft: draft ?? DRAFT_PREFIXES.test(title), head: head.sha };
}

export function pullCalls(api: ForgeApi, readWriting: ReadWriting): PullCalls {
  const read = (number: number): Promise<z.infer<typeof RawPull>> => api.get(`pulls/${number}`, RawPull);
  /** A request for a review is listed as one too, and so is this login's own unsent review. */
  const submitted = async (pull: number): Promise<z.infer<typeof RawReview>[]> =>
    (await api.list(`pulls/${pull}/reviews`, RawReview)).filter(({ state }) => state in DECISIONS);

  return {
    async findOpenPull(branch) {
      const open = await api.list("pulls?state=open", ListedPull);
      const found = open.find(({ head, base }) => head.label === branch && head.repo_id === base.repo_id);
      return found && pullRequestOf(await read(found.number));
    },
    readPull: async (number) => pullRequestOf(await read(number)),
    readDescription: async (number) => (await read(number)).body,
    async isMergedInto(number, branch) {
      const { merged, base } = await read(number);
      return merged && base.ref === branch;
    },
    createPull: ({ title, body, head, base, draft }) =>
      api.send("POST", "pulls", { title: titled(title, draft), body, head, base }, GiteaPosted),
    async editPull(number, text) {
      const edit = "title" in text ? { title: titled(text.title, pullRequestOf(await read(number)).isDraft) } : text;
      return api.send("PATCH", `pulls/${number}`, edit, GiteaPosted);
    },
    async markReady(pull) {
      if (!pull.isDraft) return;
      const { number } = pull;
      const title = (await read(number)).title.replace(DRAFT_PREFIXES, "");
      if (pullRequestOf(await api.send("PATCH", `pulls/${number}`, { title }, RawPull)).isDraft)
        throw refusal("pull-not-readied", { number, how: howToMarkReady(pull) }, "Its title still makes it a draft.");
    },
    listReviews: async (pull) =>
      mapInTurn(
        (await submitted(pull)).filter(({ dismissed }) => !dismissed),
        async (raw): Promise<Review> => ({
          ...(await readWriting(raw)),
          decision: DECISIONS[raw.state] ?? "commented",
          commit: raw.commit_id || undefined,
          submittedAt: raw.submitted_at,
        }),
      ),
    async listReviewComments(pull) {
      const comments: ReviewComment[] = [];
      for (const review of (await submitted(pull)).filter(({ comments_count }) => comments_count > 0))
        for (const raw of await api.get(`pulls/${pull}/reviews/${review.id}/comments`, z.array(RawReviewComment)))
          comments.push({
            ...(await commentOf(raw, readWriting)),
            location: [raw.path, raw.position || raw.original_position].filter(Boolean).join(":"),
            // The API tells neither.
            isOutdated: false,
            isReply: false,
            commit: review.commit_id || undefined,
          });
      return comments.toSorted((one, other) => one.id - other.id);
    },
    async listFailedChecks({ head }) {
      const statuses = (await api.list(`commits/${head}/statuses`, Status).catch(ifUnavailable)) ?? [];
      const latest = new Map(
        statuses.toSorted((one, other) => one.id - other.id).map((each) => [each.context, each.status]),
      );
      return [...latest].flatMap(([name, conclusion]) =>
        ["failure", "error"].includes(conclusion) ? [{ name, conclusion }] : [],
      );
    },
  };
}

function titled(title: string, isDraft: boolean): string {
  return isDraft ? DRAFT + title.replace(DRAFT_PREFIXES, "") : title;
}
