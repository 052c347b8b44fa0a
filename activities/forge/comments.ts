import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import * as z from "zod";
import { authorOf, type Comment, commentOf, ForgeComment, markerFor } from "../../domain/forge/comment.ts";
import { isRefusal } from "../../domain/refusal.ts";
import { cancelSignal } from "../system/scope.ts";
import { type Forge, PAGE_SIZE } from "./client.ts";
import { loginKey } from "./gh.ts";

const MOST_POSTS = 3;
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

export function listComments(forge: Forge, issue: number): Promise<ForgeComment[]> {
  return forge.list(`issues/${issue}/comments`, ForgeComment);
}

/** Every comment, oldest first. Asked again while nothing has changed, it makes one call, however many pages there are. */
export async function readComments(forge: Forge, issue: number): Promise<Comment[]> {
  const key = `${loginKey(forge.host)} ${forge.repo} ${issue}`;
  const askActivity = (): Promise<Activity> => forge.get(`issues/${issue}`, Activity);
  const known = longThreads.get(key);
  const before = known && (await askActivity());
  // The count is checked against the list, which may have been read from a replica that lagged behind the issue.
  if (known && before?.updated_at === known.activity.updated_at && before.comments === known.comments.length) {
    return [...known.comments];
  }
  const comments = (await listComments(forge, issue)).map(commentOf);
  if (comments.length < PAGE_SIZE) longThreads.delete(key);
  else longThreads.set(key, { activity: before ?? (await askActivity()), comments });
  return [...comments];
}

/**
 * Posts `body`, unless an earlier try by any process already did. With `replyTo` it answers that review comment.
 * Only activities/post/ calls this, once it has scanned the text.
 */
export async function postComment(
  forge: Forge,
  issue: number,
  body: string,
  replyTo?: number,
): Promise<{ url: string }> {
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
        (await earlierPost(forge, listPath, marker)) ??
        (await forge.send("POST", path, { body: `${body}\n\n${marker}` }, ForgeComment));
      return { url: comment.html_url };
    } catch (error) {
      if (!isRefusal(error, "forge-unreachable") || posts === MOST_POSTS) throw error;
      await sleep(SETTLE_MS * posts, undefined, { signal: cancelSignal() });
    }
  }
}

/** Anyone can work out a marker, so an outsider's copy counts only when that outsider is this login. */
async function earlierPost(forge: Forge, listPath: string, marker: string): Promise<ForgeComment | undefined> {
  const marked = (await forge.list(listPath, ForgeComment)).filter(({ body }) => body.trimEnd().endsWith(marker));
  const trusted = marked.find((comment) => authorOf(comment) !== "outsider");
  if (trusted || marked.length === 0) return trusted;
  const login = await ownLogin(forge);
  return marked.find(({ user }) => (login ? user?.login === login : user?.type === "Bot"));
}

/** Undefined for an app's token, which may not ask, and which posts as a bot. */
async function ownLogin(forge: Forge): Promise<string | undefined> {
  try {
    return (await forge.get("/user", z.object({ login: z.string() }))).login;
  } catch (error) {
    if (isRefusal(error, "forge-refused", "forge-not-found")) return undefined;
    throw error;
  }
}
