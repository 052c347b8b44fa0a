import * as z from "zod";
import type { Check } from "../../../domain/forge/records.ts";
import type { CommitId } from "../../../domain/ids.ts";
import { refusal } from "../../../domain/refusal.ts";
import { howToMarkReady } from "../../../domain/ship/progress.ts";
import { type ForgeApi, ifUnavailable } from "../api.ts";
import type { PullCalls } from "../forge.ts";
import { firstPages, PAGE_SIZE } from "./api.ts";
import { GithubCheck, GithubPosted, GithubReview, GithubReviewComment, pullRequestOf, RawPull } from "./schemas.ts";

const MOST_CHECK_PAGES = 10;
const FAILED_CONCLUSIONS = ["failure", "error", "timed_out", "action_required", "startup_failure"];

const CheckRuns = z.object({ check_runs: z.array(GithubCheck) });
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

/** The latest run of each check. None for a login that may not read checks. */
export function listChecks(api: ForgeApi, commit: CommitId): Promise<Check[]> {
  return firstPages(
    MOST_CHECK_PAGES,
    async (page) => (await api.get(`commits/${commit}/check-runs?filter=latest&${page}`, CheckRuns)).check_runs,
  );
}

/** `findFork` gives origin's `owner/name`, if that is a fork of this repository. */
export function pullCalls(api: ForgeApi, findFork: () => Promise<string | undefined>): PullCalls {
  return {
    async findOpenPull(branch) {
      const fork = await findFork();
      const filter = new URLSearchParams({ state: "open", head: `${(fork ?? api.repo).split("/")[0]}:${branch}` });
      const isOrigins = ({ head, base }: z.infer<typeof RawPull>): boolean =>
        fork ? head.repo?.full_name?.toLowerCase() === fork.toLowerCase() : head.repo?.id === base.repo?.id;
      const pull = (await api.list(`pulls?${filter}`, RawPull)).find(
        (each) => each.head.ref === branch && isOrigins(each),
      );
      return pull && pullRequestOf(pull);
    },
    readPull: async (number) => pullRequestOf(await api.get(`pulls/${number}`, RawPull)),
    readDescription: async (number) => (await api.get(`pulls/${number}`, RawPull)).body,
    async isMergedInto(number, branch) {
      const { merged, base } = await api.get(`pulls/${number}`, Merging);
      return merged && base.ref === branch;
    },
    async createPull({ title, body, head: branch, base, draft }) {
      const fork = await findFork();
      const head = fork ? `${fork.split("/")[0]}:${branch}` : branch;
      return api.send("POST", "pulls", { title, body, head, base, draft }, GithubPosted);
    },
    editPull: (number, text) => api.send("PATCH", `pulls/${number}`, text, GithubPosted),
    // REST has no call for this. GraphQL answers 200 when it refuses, too.
    async markReady({ number, url, nodeId, isDraft }) {
      if (!isDraft) return;
      const { data, errors } = await api.send(
        "POST",
        "/graphql",
        { query: MARK_READY, variables: { id: nodeId } },
        Readied,
      );
      if (data?.markPullRequestReadyForReview?.pullRequest.isDraft === false) return;
      throw refusal(
        "pull-not-readied",
        { number, how: howToMarkReady({ number, url }) },
        errors.map(({ message }) => message).join("\n"),
      );
    },
    listReviews: async (pull) => (await api.list(`pulls/${pull}/reviews`, GithubReview)).flat(),
    listReviewComments: (pull) => api.list(`pulls/${pull}/comments`, GithubReviewComment),
    async listFailedChecks({ head: commit }) {
      // Many CI services report a commit status, not a check run.
      const reading = api.get(`commits/${commit}/status?per_page=${PAGE_SIZE}`, Statuses).catch(ifUnavailable);
      const [runs, combined] = await Promise.all([listChecks(api, commit), reading]);
      const statuses = (combined?.statuses ?? []).map(({ context, state }) => ({ name: context, conclusion: state }));
      return [...runs, ...statuses].filter(({ conclusion }) => FAILED_CONCLUSIONS.includes(conclusion));
    },
  };
}
