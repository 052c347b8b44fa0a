import { asRead } from "../../domain/post/defuse.ts";
import {
  type Consent,
  type Post,
  requireConfirmed,
  requireWellFormed,
  textsOf,
  withBotBlocks,
} from "../../domain/post/post.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import type { Embargo } from "../../domain/scan/embargo.ts";
import { distinct, type Finding } from "../../domain/scan/finding.ts";
import { loadEmbargoOffline } from "../embargo/store.ts";
import type { Checkout } from "../git/checkout.ts";
import { maskText, requireClean, scanText } from "../scan/text.ts";
import type { Forge, Posted } from "./forge.ts";
import { openForge } from "./registry.ts";

/** The one write path for public text. It sends the text that it scanned, and refuses a HIGH finding whoever asks. */
export async function post(checkout: Checkout, request: Post, consent: Consent): Promise<Posted> {
  requireWellFormed(request);
  const embargo = await loadEmbargoOffline(checkout);
  const findings = await mediumFindings(request, embargo);
  const forge = await openForge(checkout);
  if (consent === "unattended") return publish(forge, findings.length > 0 ? await masked(request, embargo) : request);
  requireConfirmed(request, forge, findings, consent.confirm);
  await requireKindOfTarget(forge, request);
  return publish(forge, request);
}

async function mediumFindings(request: Post, embargo: Embargo | undefined): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [field, text] of textsOf(request)) {
    for (const reading of new Set([text, asRead(text)]))
      findings.push(...(await requireClean(reading, field, embargo)));
  }
  return distinct(findings, ({ file, line, rule }) => `${file} ${line} ${rule}`);
}

async function masked(request: Post, embargo: Embargo | undefined): Promise<Post> {
  const result = { ...request };
  for (const [field, text] of textsOf(request)) {
    const lines = (await maskText(text, embargo)).split("\n");
    // A break that defused the text can keep a rule from matching. Taking the break out would rearm the line.
    for (const { line, rule } of await scanText(asRead(lines.join("\n")), field, embargo)) {
      lines[line - 1] = `[removed: ${rule}]`;
    }
    Object.assign(result, { [field]: lines.join("\n") });
  }
  return result;
}

/** Writes a post that has been scanned. Every operation but `issue-create` is safe to repeat. */
async function publish(forge: Forge, post: Post): Promise<Posted> {
  switch (post.operation) {
    case "pr-comment":
      return forge.postPullComment(post.target, post.body);
    case "issue-comment":
      return forge.postComment(post.target, post.body);
    case "reply":
      return forge.postPullComment(post.target, post.body, post.comment);
    case "pr-title":
      return forge.editPull(post.target, { title: post.title });
    case "pr-body":
      return forge.editPull(post.target, { body: withBotBlocks(post.body, await forge.readDescription(post.target)) });
    case "pr-create":
      return createPullOnce(forge, post);
    case "issue-create":
      return forge.createIssue(post);
  }
}

/** Where issues and pull requests share their numbers and their comments, the forge would take a mistyped one. */
async function requireKindOfTarget(forge: Forge, post: Post): Promise<void> {
  if (post.operation === "issue-comment" && (await forge.isPullRequest(post.target)))
    throw refusal("post-wrong-target", { number: post.target });
  // This refuses a number that is no pull request.
  if (post.operation === "pr-comment") await forge.readDescription(post.target);
}

async function createPullOnce(forge: Forge, post: Extract<Post, { operation: "pr-create" }>): Promise<Posted> {
  const existing = async (): Promise<Posted | undefined> => {
    const pull = await forge.findOpenPull(post.head);
    return pull && { url: pull.url, number: pull.number };
  };
  try {
    return (await existing()) ?? (await forge.createPull(post));
  } catch (error) {
    // The answer may have been lost, or another run may have been quicker.
    const opened = isRefusal(error, "forge-unreachable", "forge-refused") && (await existing());
    if (!opened) throw error;
    return opened;
  }
}
