import * as z from "zod";
import { withBotBlocks } from "../../domain/post/description.ts";
import type { Post } from "../../domain/post/post.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import type { Forge } from "../forge/client.ts";
import { postComment } from "../forge/comments.ts";
import { findOpenPull, readDescription } from "../forge/pulls.ts";

export interface Posted {
  url: string;
  /** The or the pull request's. */
  number: number;
}

const Written = z
  .object({ html_url: z.string(), number: z.number() })
  .transform(({ html_url, number }): Posted => ({ url: html_url, number }));

/** Writes a post that has been scanned. Every operation but `issue-create` is safe to repeat. */
export async function publish(forge: Forge, post: Post): Promise<Posted> {
  switch (post.operation) {
    case "pr-comment":
    case "issue-comment":
      return { ...(await postComment(forge, post.target, post.body)), number: post.target };
    case "reply":
      return { ...(await postComment(forge, post.target, post.body, post.comment)), number: post.target };
    case "pr-title":
      return forge.send("PATCH", `pulls/${post.target}`, { title: post.title }, Written);
    case "pr-body": {
      const body = withBotBlocks(post.body, await readDescription(forge, post.target));
      return forge.send("PATCH", `pulls/${post.target}`, { body }, Written);
    }
    case "pr-create":
      return openPull(forge, post);
    case "issue-create":
      return forge.send("POST", "issues", { title: post.title, body: post.body }, Written);
  }
}

/** Issues and pull requests share their numbers and their comments, so GitHub would take a mistyped one. */
export async function requireKindOfTarget(forge: Forge, post: Post): Promise<void> {
  if (post.operation === "issue-comment") {
    const number = post.target;
    const { pull_request } = await forge.get(`issues/${number}`, z.object({ pull_request: z.unknown().optional() }));
    if (pull_request) throw refusal("post-wrong-target", { number });
  }
  // This refuses a number that is no pull request.
  if (post.operation === "pr-comment") await readDescription(forge, post.target);
}

async function openPull(forge: Forge, post: Extract<Post, { operation: "pr-create" }>): Promise<Posted> {
  const { title, body, head, base, draft } = post;
  const existing = async (): Promise<Posted | undefined> => {
    const pull = await findOpenPull(forge, head);
    return pull && { url: pull.url, number: pull.number };
  };
  try {
    return (await existing()) ?? (await forge.send("POST", "pulls", { title, body, head, base, draft }, Written));
  } catch (error) {
    // The answer may have been lost, or another run may have been quicker.
    const opened = isRefusal(error, "forge-unreachable", "forge-refused") && (await existing());
    if (!opened) throw error;
    return opened;
  }
}
