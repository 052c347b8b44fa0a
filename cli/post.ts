import { isUtf8 } from "node:buffer";
import { openForge } from "../activities/forge/client.ts";
import { requireSameRepository } from "../activities/forge/issues.ts";
import { type Checkout, openCheckout } from "../activities/git/checkout.ts";
import { peekOrigin } from "../activities/git/fetch.ts";
import { post } from "../activities/post/post.ts";
import { decode } from "../activities/system/files.ts";
import type { Post } from "../domain/post/post.ts";
import { parseReviewComment, parseTarget } from "../domain/post/target.ts";
import { refusal } from "../domain/refusal.ts";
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
    posting(options, async (checkout) => ({
      operation,
      target: await numberIn(checkout, target),
      body: await textIn(options.bodyFile),
    }));
}

export function reply(target: string, options: BodyOptions & { readonly comment: string }): Promise<Outcome> {
  return posting(options, async (checkout) => ({
    operation: "reply",
    target: await numberIn(checkout, target),
    comment: await numberIn(checkout, options.comment, parseReviewComment),
    body: await textIn(options.bodyFile),
  }));
}

export function retitle(target: string, options: TitleOptions): Promise<Outcome> {
  return posting(options, async (checkout) => ({
    operation: "pr-title",
    target: await numberIn(checkout, target),
    title: await titleIn(options),
  }));
}

export function createPull(options: TitleOptions & BodyOptions & Branches): Promise<Outcome> {
  return posting(options, async (checkout) => ({
    operation: "pr-create",
    title: await titleIn(options),
    body: await textIn(options.bodyFile),
    head: options.head,
    base: options.base ?? (await peekOrigin(checkout)).defaultBranch,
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

async function posting({ confirm }: Confirmed, compose: (checkout: Checkout) => Promise<Post>): Promise<Outcome> {
  const checkout = await openCheckout(process.cwd());
  const posted = await post(checkout, await compose(checkout), { confirm });
  return { json: posted, text: posted.url };
}

async function numberIn(checkout: Checkout, typed: string, parse = parseTarget): Promise<number> {
  const number = parse(typed);
  if (typed.includes("/")) requireSameRepository(typed, await openForge(checkout));
  return number;
}

async function textIn(file: string): Promise<string> {
  const bytes = await readInput(file);
  if (isUtf8(bytes) && !bytes.includes(0)) return decode(bytes);
  throw refusal("post-malformed", { problem: `${file === "-" ? "standard input" : file} is not UTF-8 text` });
}

async function titleIn({ title, titleFile, bodyFile }: TitleOptions): Promise<string> {
  const misuse = (problem: string): Error => refusal("usage", { verb: "post", problem });
  if (titleFile === "-" && bodyFile === "-") throw misuse("Standard input can hold the title or the body, not both.");
  if (title !== undefined && titleFile === undefined) return title.trim();
  if (title === undefined && titleFile !== undefined) return (await textIn(titleFile)).trim();
  throw misuse("Give exactly one of --title and --title-file.");
}
