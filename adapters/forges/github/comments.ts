import { LRUCache } from "lru-cache";
import * as z from "zod";
import type { Comment } from "../../../domain/forge/records.ts";
import { utcSeconds } from "../../../domain/text.ts";
import { type ForgeApi, ifUnavailable } from "../api.ts";
import { postOnce } from "../comments.ts";
import type { CommentCalls, Posted } from "../forge.ts";
import { firstPages, PAGE_SIZE } from "./api.ts";
import { commentOf, GithubComment, RawComment } from "./schemas.ts";

const MOST_RECENT_PAGES = 5;

/** What an issue says of its comments without listing them. */
const Activity = z.object({ comments: z.number(), updated_at: z.string() });
type Activity = z.infer<typeof Activity>;

interface Thread {
  readonly activity: Activity;
  readonly comments: readonly Comment[];
}

/** Issues whose comments fill a page or more. A shorter list is one conditional call as it is. */
const longThreads = new LRUCache<string, Thread>({ max: 50 });

export function commentCalls(api: ForgeApi): CommentCalls {
  return {
    listComments: (number) => listComments(api, number),
    pollComments: async (number, isWanted) => (await pollComments(api, number)).filter(({ body }) => isWanted(body)),
    postComment: (number, body) => postComment(api, number, body),
    postPullComment: (number, body, replyTo) => postComment(api, number, body, replyTo),
  };
}

export async function listRecentComments(api: ForgeApi, date: Date): Promise<Comment[]> {
  const since = utcSeconds(date);
  const newestOf = (path: string): Promise<Comment[]> =>
    firstPages(MOST_RECENT_PAGES, (page) =>
      api.get(`${path}?since=${since}&sort=updated&direction=desc&${page}`, GithubComment.array()),
    );
  const comments = await Promise.all(["issues/comments", "pulls/comments"].map(newestOf));
  return comments.flat().filter(({ updatedAt }) => updatedAt >= since);
}

export function listComments(api: ForgeApi, issue: number): Promise<Comment[]> {
  return api.list(`issues/${issue}/comments`, GithubComment);
}

async function pollComments(api: ForgeApi, issue: number): Promise<Comment[]> {
  const key = `${api.loginKey()} ${api.repo} ${issue}`;
  const askActivity = (): Promise<Activity> => api.get(`issues/${issue}`, Activity);
  const known = longThreads.get(key);
  const before = known && (await askActivity());
  // The count is checked against the list, which may have been read from a replica that lagged behind the issue.
  if (known && before?.updated_at === known.activity.updated_at && before.comments === known.comments.length) {
    return [...known.comments];
  }
  const comments = await listComments(api, issue);
  if (comments.length < PAGE_SIZE) longThreads.delete(key);
  else longThreads.set(key, { activity: before ?? (await askActivity()), comments });
  return [...comments];
}

async function postComment(api: ForgeApi, issue: number, body: string, replyTo?: number): Promise<Posted> {
  const listPath = `${replyTo ? "pulls" : "issues"}/${issue}/comments`;
  const path = replyTo ? `${listPath}/${replyTo}/replies` : listPath;
  const thread = {
    list: () => api.list(listPath, RawComment),
    add: (marked: string) => api.send("POST", path, { body: marked }, RawComment),
    isTrusted: async (comment: z.infer<typeof RawComment>) =>
      commentOf(comment).author !== "outsider" || isOwn(api, comment),
  };
  return { url: (await postOnce(thread, body, replyTo)).html_url, number: issue };
}

async function isOwn(api: ForgeApi, { user }: z.infer<typeof RawComment>): Promise<boolean> {
  // An app's token may not ask, and posts as a bot.
  const login = (await api.get("/user", z.object({ login: z.string() })).catch(ifUnavailable))?.login;
  return login ? user?.login === login : user?.type === "Bot";
}
