import { existsSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { type GitOptions, gitFailure, tryGit } from "./git.ts";
import type { GitResult } from "./run.ts";

// A step asks git the same question about the same commits many times, from rules that know nothing of each other. Where every
// revision is an object's id the answer cannot change, so it is kept for a moment.

const answers = new LRUCache<string, GitResult>({
  maxSize: 4 * 1024 ** 2,
  maxEntrySize: 256 * 1024,
  sizeCalculation: ({ bytes }, question) => bytes.length + question.length,
  // Objects can be pruned.
  ttl: 10_000,
});

const BY_ID = /^\^?(?:[0-9a-f]{40}|[0-9a-f]{64})(?:\^\{tree\}|:.*)?$/;
const SHAPES_A_WALK = /^--(?:not|topo-order|reverse|parents|first-parent|ancestry-path|max-count=\d+|max-parents=0)$/;

interface Question extends Pick<GitOptions, "maxBytes"> {
  /** Every revision in its arguments and its input, with the options that choose among revisions. */
  readonly about: readonly string[];
  readonly input?: string;
  /** False for an answer that a fetch could change. */
  readonly isFinal?: (result: GitResult) => boolean;
}

/** `tryGit`, for a command that reads only objects. */
export async function tryAsk(
  root: string,
  args: readonly string[],
  { about, isFinal = () => true, ...options }: Question,
): Promise<GitResult> {
  const isFixed = about.every((word) => BY_ID.test(word) || SHAPES_A_WALK.test(word)) && hasWholeHistory(root);
  if (!isFixed) return tryGit(root, args, options);
  const question = [root, ...args, options.input].join("\0");
  const known = answers.get(question);
  if (known) return known;
  const result = await tryGit(root, args, options);
  if (result.exitCode === 0 && isFinal(result)) answers.set(question, result);
  return result;
}

/** `git`, for a command that reads only objects. */
export async function ask(root: string, args: readonly string[], question: Question): Promise<string> {
  const { exitCode, stdout, stderr } = await tryAsk(root, args, question);
  if (exitCode !== 0) throw gitFailure(args, stderr);
  return stdout.replace(/\n$/, "");
}

/** A commit gains parents when a shallow clone is deepened. A linked worktree does not show whether it is one. */
function hasWholeHistory(root: string): boolean {
  return existsSync(join(root, ".git/objects")) && !existsSync(join(root, ".git/shallow"));
}
