import { isUtf8 } from "node:buffer";
import { type PostContext, postText } from "../app/post.ts";
import { type Post, parseReviewComment } from "../domain/post/post.ts";
import { misuse, refusal } from "../domain/refusal.ts";
import { decode } from "../domain/text.ts";
import { readInput } from "./input.ts";
import type { Outcome } from "./output.ts";

interface Confirmed {
  readonly confirm?: string;
}

interface BodyOptions extends Confirmed {
  readonly bodyFile: string;
}

interface TitleOptions extends Confirmed {
  readonly title?: string;
  readonly titleFile?: string;
  readonly bodyFile?: string;
}

interface Branches {
  readonly head: string;
  readonly base?: string;
  readonly draft?: true;
}

export function writeBody(
  operation: "pr-comment" | "issue-comment" | "pr-body",
): (target: string, options: BodyOptions) => Promise<Outcome> {
  return (target, options) =>
    posting(options, async (context) => ({
      operation,
      target: await context.numberIn(target, operation === "issue-comment" ? "issue" : "pull"),
      body: await textIn(options.bodyFile),
    }));
}

export function reply(target: string, options: BodyOptions & { readonly comment: string }): Promise<Outcome> {
  return posting(options, async (context) => ({
    operation: "reply",
    target: await context.numberIn(target, "pull"),
    comment: await context.numberIn(options.comment, "pull", parseReviewComment),
    body: await textIn(options.bodyFile),
  }));
}

export function retitle(target: string, options: TitleOptions): Promise<Outcome> {
  return posting(options, async (context) => ({
    operation: "pr-title",
    target: await context.numberIn(target, "pull"),
    title: await titleIn(options),
  }));
}

export function createPull(options: TitleOptions & BodyOptions & Branches): Promise<Outcome> {
  return posting(options, async (context) => ({
    operation: "pr-create",
    title: await titleIn(options),
    body: await textIn(options.bodyFile),
    head: options.head,
    base: options.base ?? (await context.defaultBranch()),
    draft: options.draft ?? false,
  }));
}

export function createIssue(options: TitleOptions & BodyOptions): Promise<Outcome> {
  return posting(options, async () => ({
    operation: "issue-create",
    title: await titleIn(options),
    body: await textIn(options.bodyFile),
  }));
}

async function posting({ confirm }: Confirmed, compose: (context: PostContext) => Promise<Post>): Promise<Outcome> {
  const posted = await postText(compose, confirm);
  return { json: posted, text: posted.url };
}

async function textIn(file: string): Promise<string> {
  const bytes = await readInput(file);
  if (isUtf8(bytes) && !bytes.includes(0)) return decode(bytes);
  throw refusal("post-malformed", { problem: `${file === "-" ? "standard input" : file} is not UTF-8 text` });
}

async function titleIn({ title, titleFile, bodyFile }: TitleOptions): Promise<string> {
  if (titleFile === "-" && bodyFile === "-")
    throw misuse("post", "Standard input can hold the title or the body, not both.");
  if (title !== undefined && titleFile === undefined) return title.trim();
  if (title === undefined && titleFile !== undefined) return (await textIn(titleFile)).trim();
  throw misuse("post", "Give exactly one of --title and --title-file.");
}
