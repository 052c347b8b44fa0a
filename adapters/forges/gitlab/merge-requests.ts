import * as z from "zod";
import type { PullRequest, Review, ReviewComment } from "../../../domain/forge/records.ts";
import { CommitId } from "../../../domain/ids.ts";
import { withoutQuickActions } from "../../../domain/post/defuse.ts";
import { refusal } from "../../../domain/refusal.ts";
import { howToMarkReady } from "../../../domain/ship/progress.ts";
import { type ForgeApi, ifUnavailable, Text } from "../api.ts";
import { mapInTurn } from "../comments.ts";
import type { PullCalls } from "../forge.ts";
import type { ReadWriting } from "./authors.ts";
import { GitlabPosted } from "./issues.ts";
import { commentOf, Discussion, isShared } from "./notes.ts";

/** A draft is a merge request whose title starts so. */
const DRAFT = "Draft: ";
const DRAFT_PREFIXES = /^(?:(?:Draft:|\[Draft\]|\(Draft\))\s*)+/i;

const MergeRequest = z.object({
  id: z.number(),
  iid: z.number(),
  web_url: z.string(),
  title: z.string(),
  description: Text,
  state: z.string(),
  draft: z.boolean(),
  /** Null until GitLab has prepared a new one. */
  sha: CommitId.nullish(),
  source_branch: z.string(),
  target_branch: z.string(),
  source_project_id: z.number().nullable(),
  target_project_id: z.number(),
  head_pipeline: z.object({ sha: CommitId, ref: z.string() }).nullish(),
});
type MergeRequest = z.infer<typeof MergeRequest>;
const Reviewer = z.object({ user: z.object({ id: z.number() }), state: z.string() });
const Status = z.object({ id: z.number(), name: z.string(), status: z.string(), allow_failure: z.boolean().nullish() });
const Branch = z.object({ commit: z.object({ id: CommitId }) });

/** `site` is the project's front page. */
export function pullCalls(api: ForgeApi, site: string, readWriting: ReadWriting): PullCalls {
  const read = (number: number): Promise<MergeRequest> => api.get(`merge_requests/${number}`, MergeRequest);
  const discussions = (number: number): Promise<z.infer<typeof Discussion>[]> =>
    api.list(`merge_requests/${number}/discussions`, Discussion);

  async function pullRequestOf({ id, iid, web_url, draft, sha, source_branch }: MergeRequest): Promise<PullRequest> {
    const head = sha ?? (await api.get(`repository/branches/${encodeURIComponent(source_branch)}`, Branch)).commit.id;
    return { number: iid, url: web_url, nodeId: String(id), isDraft: draft, head };
  }

  return {
    async findOpenPull(branch) {
      const open = await api.list(
        `merge_requests?${new URLSearchParams({ state: "opened", source_branch: branch })}`,
        MergeRequest,
      );
      const found = open.find(
        (each) => each.source_branch === branch && each.source_project_id === each.target_project_id,
      );
      return found && pullRequestOf(found);
    },
    readPull: async (number) => pullRequestOf(await read(number)),
    readDescription: async (number) => (await read(number)).description,
    async isMergedInto(number, branch) {
      const { state, target_branch } = await read(number);
      return state === "merged" && target_branch === branch;
    },
    createPull({ title, body, head, base, draft }) {
      const text = { title: titled(title, draft), description: withoutQuickActions(body) };
      return api.send("POST", "merge_requests", { ...text, source_branch: head, target_branch: base }, GitlabPosted);
    },
    async editPull(number, text) {
      const edit =
        "title" in text
          ? { title: titled(text.title, (await read(number)).draft) }
          : { description: withoutQuickActions(text.body) };
      return api.send("PUT", `merge_requests/${number}`, edit, GitlabPosted);
    },
    async markReady(pull) {
      if (!pull.isDraft) return;
      const { number } = pull;
      const title = (await read(number)).title.replace(DRAFT_PREFIXES, "");
      if ((await api.send("PUT", `merge_requests/${number}`, { title }, MergeRequest)).draft)
        throw refusal("pull-not-readied", { number, how: howToMarkReady(pull) }, "Its title still makes it a draft.");
    },
    // GitLab keeps no review as such. Its summary is a note that is on no line, and its decision is the reviewer's state.
    async listReviews(pull) {
      const reviewers =
        (await api.get(`merge_requests/${pull}/reviewers`, z.array(Reviewer)).catch(ifUnavailable)) ?? [];
      const asking = reviewers.flatMap(({ user, state }) => (state === "requested_changes" ? [user.id] : []));
      const notes = (await discussions(pull))
        .flatMap(({ notes }) => (notes[0]?.position ? [] : notes))
        .filter(isShared);
      return mapInTurn(
        notes.toSorted((one, other) => one.id - other.id),
        async (note): Promise<Review> => ({
          ...(await readWriting(note, note.body)),
          decision: note.author && asking.includes(note.author.id) ? "changes-requested" : "commented",
          commit: undefined,
          submittedAt: note.updated_at,
        }),
      );
    },
    async listReviewComments(pull) {
      const comments: ReviewComment[] = [];
      for (const { notes } of await discussions(pull)) {
        const [{ position, id: first } = { position: undefined, id: 0 }] = notes;
        if (!position) continue;
        const place =
          position.new_line || !position.old_line
            ? [position.new_path, position.new_line]
            : [position.old_path, position.old_line];
        for (const note of notes.filter(isShared))
          comments.push({
            ...(await commentOf(note, `${site}/-/merge_requests/${pull}`, readWriting)),
            location: place.filter(Boolean).join(":"),
            // The API does not tell.
            isOutdated: false,
            commit: position.head_sha || undefined,
            isReply: note.id !== first,
          });
      }
      return comments.toSorted((one, other) => one.id - other.id);
    },
    async listFailedChecks({ number, head }) {
      // A pipeline for merged results runs on a commit of its own.
      const pipeline = (await read(number)).head_pipeline;
      const commits = new Set([head, ...(pipeline?.ref.endsWith("/merge") ? [pipeline.sha] : [])]);
      const lists = await mapInTurn([...commits], (commit) =>
        api.list(`repository/commits/${commit}/statuses`, Status).catch(ifUnavailable),
      );
      // The list has every pipeline of the commit.
      const statuses = lists.flatMap((list) => list ?? []).toSorted((one, other) => one.id - other.id);
      return [...new Map(statuses.map((each) => [each.name, each])).values()].flatMap(
        ({ name, status, allow_failure }) =>
          status === "failed" && !allow_failure ? [{ name, conclusion: "failure" }] : [],
      );
    },
  };
}

function titled(title: string, isDraft: boolean): string {
  return isDraft ? DRAFT + title.replace(DRAFT_PREFIXES, "") : title;
}
