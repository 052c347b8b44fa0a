import type { CommitId, ItemId } from "./ids.ts";
import { issueNumberOf } from "./ids.ts";
import { paragraphs } from "./text.ts";

export interface Identity {
  readonly name: string;
  readonly email: string;
}

export interface Commit {
  readonly id: CommitId;
  readonly parents: CommitId[];
  readonly tree: string;
  /** As recorded, with no mailmap applied. */
  readonly author: Identity;
  readonly committer: Identity;
  /** ISO 8601, in UTC. */
  readonly committedAt: string;
  readonly message: string;
  /** Changed against the first parent. A rename gives both its paths. */
  readonly paths: string[];
}

export function shortId(id: string): string {
  return id.slice(0, 12);
}

export function subjectOf(message: string): string {
  return message.trim().split("\n", 1)[0] ?? "";
}

const TRAILER = /^(?:Assisted-by|Co-authored-by|Signed-off-by):.*\n?/gim;

/** One message for several commits: each one's words in turn, then every trailer once. An author but the first becomes a co-author. */
export function squashedMessage(commits: readonly Pick<Commit, "message" | "author">[]): string {
  const texts = commits.map(({ message }) => message.replace(TRAILER, "").trim());
  const [first, ...rest] = commits.map(({ author }) => author);
  const trailers = [
    ...commits.flatMap(({ message }) => message.match(TRAILER) ?? []).map((line) => line.trim()),
    ...rest.flatMap(({ name, email }) => (email === first?.email ? [] : [`Co-authored-by: ${name} <${email}>`])),
  ];
  return `${paragraphs([...new Set(texts), [...new Set(trailers)].join("\n")])}\n`;
}

const REFERENCE = String.raw`(?:[\w.-]{1,100}(?:\/[\w.-]{1,100}){0,20})?[#!]\d+|g[hl]-\d+|https?:\/\/\S{1,300}?\/(?:issues|work_items|pulls?)\/\d+`;
/** What closes an issue on any forge. GitLab takes the most: more words, and a list after each. */
const CLOSING = new RegExp(
  String.raw`\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?)\b:?\s*((?:(?:issues? +)?(?:${REFERENCE})(?: *,? +and +| *,? *))+)`,
  "gi",
);
/** What closes one on every forge. */
const SURELY_CLOSING = /(?<=^|\s)(?:[Cc]lose[sd]?|[Ff]ix(?:e[sd])?|[Rr]esolve[sd]?):? #(\d+)(?=[:;,.?!]?(?:\s|$))/g;

function issuesClosedBy(messages: readonly string[]): string[] {
  const lists = messages.flatMap((message) => [...message.matchAll(CLOSING)].map(([, list = ""]) => list));
  return [...new Set(lists.flatMap((list) => list.match(new RegExp(REFERENCE, "gi")) ?? []))];
}

function isItem(issue: string, item: ItemId): boolean {
  return issue.toLowerCase().replace(/^(?:#|gl-)/, "gh-") === item;
}

/** The issues, other than `item`, that a forge may close when commits with these messages reach the default branch. */
export function otherIssuesClosedBy(messages: readonly string[], item: ItemId): string[] {
  return issuesClosedBy(messages).filter((issue) => !isItem(issue, item));
}

/** The last message with a line that closes the item's issue. Undefined for a ledger record, and where one does so already. */
export function closingMessage(messages: readonly string[], item: ItemId): string | undefined {
  const [number, last] = [issueNumberOf(item), messages.at(-1)?.trimEnd()];
  const closed = messages.flatMap((message) => [...message.matchAll(SURELY_CLOSING)].map(([, digits]) => digits));
  if (!number || last === undefined || closed.includes(number)) return undefined;
  return withTrailer(last, `Closes: #${number}`);
}

/** Undefined for a message that has this sign-off already. */
export function signedOff(message: string, { name, email }: Identity): string | undefined {
  const line = `Signed-off-by: ${name} <${email}>`;
  return message.split(/\r?\n/).includes(line) ? undefined : withTrailer(message, line);
}

function withTrailer(message: string, line: string): string {
  const text = message.trimEnd();
  return `${text}${/\n[\w-]+: .*$/.test(text) ? "\n" : "\n\n"}${line}\n`;
}
