import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { Comment, Writing } from "../../domain/forge/records.ts";
import { isRefusal } from "../../domain/refusal.ts";
import { cancelSignal } from "../system/scope.ts";

// What comments have in common on every forge.

const MARKER = /(?:\r?\n){0,2}<!-- abcd:[0-9a-f]{16} -->\s*$/;
const MOST_POSTS = 3;
// A write that timed out at a gateway may still be on its way in.
const SETTLE_MS = 1_000;

export function withoutMarker(body: string): Pick<Writing, "body" | "isByAbcd"> {
  return { body: body.replace(MARKER, ""), isByAbcd: MARKER.test(body) };
}

interface Thread<Raw> {
  list(): Promise<Raw[]>;
  add(body: string): Promise<Raw>;
  /** Anyone can work out a marker, so a copy counts only from a maintainer or from this login. */
  isTrusted(comment: Raw): Promise<boolean>;
}

/** Ends the comment with a marker that is unseen on the page, and posts it unless an earlier try by any process did. */
export async function postOnce<Raw extends { body: string }>(
  thread: Thread<Raw>,
  body: string,
  replyTo?: number,
): Promise<Raw> {
  const digest = createHash("sha256").update(`${replyTo ?? ""}${body}`);
  const marker = `<!-- abcd:${digest.digest("hex").slice(0, 16)} -->`;
  for (let posts = 1; ; posts++) {
    try {
      for (const comment of await thread.list())
        if (comment.body.trimEnd().endsWith(marker) && (await thread.isTrusted(comment))) return comment;
      return await thread.add(`${body}\n\n${marker}`);
    } catch (error) {
      if (!isRefusal(error, "forge-unreachable") || posts === MOST_POSTS) throw error;
      await sleep(SETTLE_MS * posts, undefined, { signal: cancelSignal() });
    }
  }
}

/** Asks once for each key. For what a forge says only in a call of its own, such as whether an author is a maintainer. */
export function askingOnce<Key, Answer>(ask: (key: Key) => Promise<Answer>): (key: Key) => Promise<Answer> {
  const answers = new Map<Key, Answer>();
  return async (key) => {
    if (!answers.has(key)) answers.set(key, await ask(key));
    return answers.get(key) as Answer;
  };
}

/** One after another, so that a long thread starts no crowd of calls. */
export async function mapInTurn<From, To>(entries: readonly From[], map: (entry: From) => Promise<To>): Promise<To[]> {
  const mapped: To[] = [];
  for (const entry of entries) mapped.push(await map(entry));
  return mapped;
}

const polledComments = new LRUCache<string, ReadonlyMap<string, Comment>>({ max: 50 });

/** For a polled thread: only a comment that is new or edited costs a call about its author. */
export async function readPolled<Raw>(
  key: string,
  listed: readonly Raw[],
  read: (comment: Raw) => Promise<Comment>,
): Promise<Comment[]> {
  const known = polledComments.get(key);
  const entries = await mapInTurn(listed, async (raw) => {
    const text = JSON.stringify(raw);
    return [text, known?.get(text) ?? (await read(raw))] as const;
  });
  polledComments.set(key, new Map(entries));
  return entries.map(([, comment]) => comment);
}
