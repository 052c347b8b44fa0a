import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import * as z from "zod";
import type { Comment } from "../../../domain/forge/records.ts";
import { isRefusal } from "../../../domain/refusal.ts";
import { utcSeconds } from "../../../domain/text.ts";
import { cancelSignal } from "../../system/scope.ts";
import type { Forge, Posted } from "../forge.ts";
import { firstPages, type GithubApi, ifUnavailable, PAGE_SIZE } from "./api.ts";
import { loginKey } from "./gh.ts";
import { commentOf, GithubComment, markerFor, RawComment } from "./schemas.ts";

const MOST_POSTS = 3;
const MOST_RECENT_PAGES = 5;
// A write that timed out at a gateway may still be on its way in.
const SETTLE_MS = 1_000;

/** What an issue says of its comments without listing them. */
const Activity = z.object({ comments: z.number(), updated_at: z.string() });
type Activity = z.infer<typeof Activity>;

interface Thread {
  readonly activity: Activity;
  readonly comments: readonly Comment[];
}

/** Issues whose comments fill a page or more. A shorter list is one conditional call as it is. */
const longThreads = new LRUCache<string, Thread>({ max: 50 });

export function commentCalls(
  api: GithubApi,
): Pick<Forge, "listComments" | "pollComments" | "listRecentComments" | "postComment"> {
  return {
    listComments: (number) => listComments(api, number),
    pollComments: (number) => pollComments(api, number),
    postComment: (number, body, replyTo) => postComment(api, number, body, replyTo),
    async listRecentComments(date) {
      const since = utcSeconds(date);
      const newestOf = (path: string): Promise<Comment[]> =>
        firstPages(MOST_RECENT_PAGES, (page) =>
          api.get(`${path}?since=${since}&sort=updated&direction=desc&${page}`, GithubComment.array()),
        );
      const comments = await Promise.all(["issues/comments", "pulls/comments"].map(newestOf));
      return comments.flat().filter(({ updatedAt }) => updatedAt >= since);
    },
  };
}

function listComments(api: GithubApi, issue: number): Promise<Comment[]> {
  return api.list(`issues/${issue}/comments`, GithubComment);
}

async function pollComments(api: GithubApi, issue: number): Promise<Comment[]> {
  const key = `${loginKey(api.host)} ${api.repo} ${issue}`;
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

async function postComment(api: GithubApi, issue: number, body: string, replyTo?: number): Promise<Posted> {
  const listPath = `${replyTo ? "pulls" : "issues"}/${issue}/comments`;
  const path = replyTo ? `${listPath}/${replyTo}/replies` : listPath;
  const marker = markerFor(
    createHash("sha256")
      .update(`${replyTo ?? ""}${body}`)
      .digest("hex"),
  );
  for (let posts = 1; ; posts++) {
    try {
      const comment =
        (await earlierPost(api, listPath, marker)) ??
        (await api.send("POST", path, { body: `${body}\n\n${marker}` }, RawComment));
      return { url: comment.html_url, number: issue };
    } catch (error) {
      if (!isRefusal(error, "forge-unreachable") || posts === MOST_POSTS) throw error;
      await sleep(SETTLE_MS * posts, undefined, { signal: cancelSignal() });
    }
  }
}

/** Anyone can work out a marker, so an outsider's copy counts only when that outsider is this login. */
async function earlierPost(
  api: GithubApi,
  listPath: string,
  marker: string,
): Promise<z.infer<typeof RawComment> | undefined> {
  const marked = (await api.list(listPath, RawComment)).filter(({ body }) => body.trimEnd().endsWith(marker));
  const trusted = marked.find((comment) => commentOf(comment).author !== "outsider");
  if (trusted || marked.length === 0) return trusted;
  // An app's token may not ask, and posts as a bot.
  const login = (await api.get("/user", z.object({ login: z.string() })).catch(ifUnavailable))?.login;
  return marked.find(({ user }) => (login ? user?.login === login : user?.type === "Bot"));
}
