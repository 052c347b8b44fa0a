import * as z from "zod";
import type { Comment } from "../../../domain/forge/records.ts";
import { isRefusal, refusal } from "../../../domain/refusal.ts";
import { utcSeconds } from "../../../domain/text.ts";
import { type ForgeApi, ifNotOnForge, isSameName, Text } from "../api.ts";
import { mapInTurn, postOnce, readPolled } from "../comments.ts";
import type { CommentCalls, IssueCalls, Posted } from "../forge.ts";
import { type ReadWriting, Written } from "./authors.ts";

export const CANNOT_REPLY = "reply to a review comment";

/** Gitea gives times in the server's own zone. */
export const Time = z.iso.datetime({ offset: true }).transform((time) => utcSeconds(new Date(time)));

export const GiteaPosted = z
  .object({ html_url: z.string(), number: z.number() })
  .transform(({ html_url, number }): Posted => ({ url: html_url, number }));

const RawIssue = Written.extend({
  number: z.number(),
  title: z.string(),
  state: z.string(),
  html_url: z.string(),
  labels: z.array(z.object({ name: z.string() })).nullish(),
  pull_request: z.unknown().optional(),
});
/** One that this login may not read has no address. */
const Blocker = z.object({ state: z.string(), html_url: Text });

export const RawComment = Written.extend({ id: z.number(), html_url: z.string(), updated_at: Time });

export function issueCalls(api: ForgeApi, readWriting: ReadWriting): IssueCalls {
  return {
    async findIssue(number) {
      const raw = await api.get(`issues/${number}`, RawIssue).catch(ifNotOnForge);
      // A hidden repository gives the same 404 as a missing issue, and refuses here in its turn.
      if (!raw) return void (await api.get("", z.unknown()));
      return {
        ...(await readWriting(raw)),
        number,
        title: raw.title,
        url: raw.html_url,
        labels: (raw.labels ?? []).map(({ name }) => name),
        isOpen: raw.state === "open",
        isPullRequest: Boolean(raw.pull_request),
      };
    },
    async listLabelledIssues(label) {
      // Gitea's own filter passes over a label that it does not know, minds its case, and misses an organisation's.
      const issues = await api.list("issues?type=issues&state=open", RawIssue);
      const labelled = issues.filter(({ labels }) => labels?.some(({ name }) => isSameName(name, label)));
      return [...new Set(labelled.map(({ number }) => number))].toSorted((one, other) => one - other);
    },
    async listBlockers(issue) {
      // The issue exists, so a 404 here is a repository that has turned dependencies off.
      const listed = (await api.list(`issues/${issue}/dependencies`, Blocker).catch(ifNotOnForge)) ?? [];
      return listed.flatMap(({ state, html_url }) =>
        state === "closed" ? [] : [html_url || "an issue that this login cannot see"],
      );
    },
    isPullRequest: async (number) => Boolean((await api.get(`issues/${number}`, RawIssue)).pull_request),
    createIssue: ({ title, body }) => api.send("POST", "issues", { title, body }, GiteaPosted),
  };
}

export async function commentOf(raw: z.infer<typeof RawComment>, readWriting: ReadWriting): Promise<Comment> {
  return { ...(await readWriting(raw)), id: raw.id, url: raw.html_url, updatedAt: raw.updated_at };
}

export function commentCalls(api: ForgeApi, readWriting: ReadWriting): CommentCalls {
  const read = (raw: z.infer<typeof RawComment>): Promise<Comment> => commentOf(raw, readWriting);

  /** This list has no pages. */
  async function list(number: number): Promise<z.infer<typeof RawComment>[]> {
    return api.get(`issues/${number}/comments`, z.array(RawComment)).catch(async (error: unknown) => {
      // For an issue that is missing, Gitea answers with a fault of its own.
      if (isRefusal(error, "forge-unreachable") && error.detail?.startsWith("HTTP 500"))
        await api.get(`issues/${number}`, z.unknown());
      throw error;
    });
  }

  async function postComment(number: number, body: string): Promise<Posted> {
    const thread = {
      list: () => list(number),
      add: (marked: string) => api.send("POST", `issues/${number}/comments`, { body: marked }, RawComment),
      isTrusted: async (raw: z.infer<typeof RawComment>) =>
        (await readWriting(raw)).author !== "outsider" ||
        raw.user?.id === (await api.get("/user", z.object({ id: z.number() }))).id,
    };
    return { url: (await postOnce(thread, body)).html_url, number };
  }

  return {
    listComments: async (issue) => mapInTurn(await list(issue), read),
    async pollComments(issue, isWanted) {
      const wanted = (await list(issue)).filter(({ body }) => isWanted(body));
      return readPolled(`${api.loginKey()} ${api.repo} ${issue}`, wanted, read);
    },
    postComment,
    async postPullComment(pull, body, replyTo) {
      if (!replyTo) return postComment(pull, body);
      const instead = `Its API has no call for that. Comment on the pull request with \`abcd post pr-comment ${pull}\`.`;
      throw refusal("forge-cannot", { forge: "Gitea", what: CANNOT_REPLY, instead });
    },
  };
}
