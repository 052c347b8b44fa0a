import { existsSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { git } from "./git.ts";

// A step asks git the same question about the same commits many times, from rules that know nothing of each other. Where every
// revision is an object's id the answer cannot change, so it is kept for a moment.

export const LARGEST_KEPT_BYTES = 256 * 1024;

const answers = new LRUCache<string, NonNullable<unknown>>({
  maxSize: 4 * 1024 ** 2,
  maxEntrySize: LARGEST_KEPT_BYTES,
  // Objects can be pruned.
  ttl: 10_000,
});

const BY_ID = /^\^?(?:[0-9a-f]{40}|[0-9a-f]{64})(?::.*)?$/;
const SHAPES_A_WALK = /^--(?:not|topo-order|reverse|parents|first-parent|ancestry-path|max-count=\d+|max-parents=0)$/;
/** A larger batch would only push itself out again. */
const MOST_KEPT_AT_ONCE = 1000;

interface Batch<Answer> {
  /** What is asked of each subject. */
  readonly question: string;
  /** Every revision that the answers depend on, with the options that choose among revisions. */
  readonly about: readonly string[];
  /** One answer for each, in order. */
  ask(subjects: readonly string[]): Promise<readonly Answer[]>;
  /** Its size in bytes. Undefined for an answer that must not be kept, such as one that a fetch could change. */
  sizeOf(answer: Answer): number | undefined;
}

/** Each answer is kept by itself, so one call about many subjects spares all the later calls about a few. */
export async function askEach<Answer>(
  root: string,
  subjects: readonly string[],
  { question, about, ask, sizeOf }: Batch<Answer>,
): Promise<readonly Answer[]> {
  const isFixed = (word: string): boolean => BY_ID.test(word) || SHAPES_A_WALK.test(word);
  if (subjects.length > MOST_KEPT_AT_ONCE || !about.every(isFixed) || !hasWholeHistory(root)) return ask(subjects);
  const keyOf = (subject: string): string => [root, question, subject].join("\0");
  const known = new Map(subjects.map((subject) => [subject, answers.get(keyOf(subject)) as Answer]));
  const unknown = [...known.keys()].filter((subject) => known.get(subject) === undefined);
  for (const [index, answer] of (unknown.length > 0 ? await ask(unknown) : []).entries()) {
    const subject = unknown[index] as string;
    const [key, size] = [keyOf(subject), sizeOf(answer)];
    known.set(subject, answer);
    if (size !== undefined) answers.set(key, answer as NonNullable<Answer>, { size: size + key.length });
  }
  return subjects.map((subject) => known.get(subject) as Answer);
}

/** `git`, for a command that reads only objects. `about` is as for a batch. */
export async function ask(
  root: string,
  args: readonly string[],
  { about, input }: { readonly about: readonly string[]; readonly input?: string },
): Promise<string> {
  const [answer = ""] = await askEach(root, [input ?? ""], {
    question: args.join("\0"),
    about,
    ask: async () => [await git(root, args, { input })],
    sizeOf: ({ length }) => length,
  });
  return answer;
}

/** A commit gains parents when a shallow clone is deepened. A linked worktree does not show whether it is one. */
function hasWholeHistory(root: string): boolean {
  return existsSync(join(root, ".git/objects")) && !existsSync(join(root, ".git/shallow"));
}
