import { toString as textOf } from "mdast-util-to-string";
import type { ItemId } from "../ids.ts";
import { offsetsOf, parseMarkdown } from "../markdown/parse.ts";
import { lacksWords, visibleText } from "../markdown/visible.ts";
import { refusal } from "../refusal.ts";
import { parseReport } from "../report.ts";
import { paragraphs, pluralise, withoutInvisibles } from "../text.ts";
import type { Comment, Writing } from "./records.ts";

/** An open issue, as it stood when it was read. */
export interface IssueItem {
  readonly id: ItemId;
  readonly number: number;
  readonly title: string;
  readonly url: string;
  /** The title, the body and maintainers' comments, without hidden content. Not yet scanned. */
  readonly text: string;
  /** A hash of `text` in 40 hex digits, which stands where a ledger record has its blob id. */
  readonly blob: string;
  /** No maintainer opened it. An issue that Actions opened counts too, since a workflow can relay anyone's words. */
  readonly byOutsider: boolean;
  readonly labels: string[];
  /** The latest `Remedy` section that a maintainer wrote. */
  readonly remedy: string | undefined;
  /** Tells the person what `text` leaves out. Kept out of `text`, whose hash stands for the issue. */
  readonly notes: string[];
}

/** An issue as the forge has it. */
export interface ForgeIssue extends Writing {
  readonly number: number;
  readonly title: string;
  readonly url: string;
  readonly labels: string[];
  readonly isOpen: boolean;
  /** It was closed as not planned, or as a duplicate. */
  readonly isUnwanted?: boolean;
  readonly isPullRequest: boolean;
  /** Only the project's members can read it. */
  readonly isConfidential?: boolean;
  /** Some of them may be hidden from this login. Undefined where only their list tells. */
  readonly openBlockerCount?: number;
}

/** Leaves room for the rest of a brief in the 65,535 characters that a workflow dispatch takes. */
export const ISSUE_MAX_CHARACTERS = 48_000;

/** The parts of an item that come from what people wrote. */
export function pinIssue(
  issue: ForgeIssue,
  comments: readonly Comment[],
): Pick<IssueItem, "title" | "text" | "byOutsider" | "remedy" | "notes"> {
  const byOutsider = issue.author !== "maintainer";
  const title = withoutInvisibles(issue.title.replace(/\s+/g, " ")).trim();
  const written = comments.filter(({ author, body }) => author === "maintainer" && "problem" in parseReport(body));
  const sources = [issue.body, ...written.map(({ body }) => body)];
  // Checked before parsing too, to bound that work.
  requireShort(issue, sources.join(""));
  const visible = visibleParts(issue, sources);
  const [body = "", ...remarks] = visible;
  const parts = [
    `# ${title}`,
    // Quoted, an outsider's text cannot pass a part of itself off as a maintainer's comment.
    byOutsider ? `Opened by someone who is not a maintainer:\n\n${body.replace(/^/gm, "> ")}` : body,
    ...remarks.filter(Boolean).map((remark) => `## Comment by a maintainer\n\n${remark}`),
  ];
  const text = paragraphs(parts);
  requireShort(issue, text);
  const remedy = (byOutsider ? remarks : visible).flatMap(remediesIn).at(-1);
  return { title, text, byOutsider, remedy, notes: leftOutNotes(issue, sources, visible) };
}

function leftOutNotes({ number }: ForgeIssue, sources: readonly string[], visible: readonly string[]): string[] {
  const [inBody, ...inComments] = sources.map((source, index) => lacksWords(source, visible[index] ?? ""));
  const comments = inComments.filter(Boolean).length;
  const places = [
    ...(inBody ? ["the body of"] : []),
    ...(comments > 0 ? [`${pluralise(comments, "comment")} on`] : []),
  ];
  if (places.length === 0) return [];
  return [
    `The agent does not get a part of ${places.join(" and ")} issue #${number} that its page does not show, such as an HTML comment or a tag's attributes. If it needs that part, put it in backticks.`,
  ];
}

function requireShort({ number }: ForgeIssue, text: string): void {
  if (text.length > ISSUE_MAX_CHARACTERS) throw refusal("issue-too-long", { number, limit: ISSUE_MAX_CHARACTERS });
}

function visibleParts({ number }: ForgeIssue, sources: readonly string[]): string[] {
  try {
    return sources.map(visibleText);
  } catch (error) {
    // The Markdown parser recurses, and thousands of levels overflow the stack.
    throw error instanceof RangeError ? refusal("issue-too-nested", { number }) : error;
  }
}

// What an issue form writes for a field that was left empty.
const NO_RESPONSE = "_No response_";

/** The text under each `Remedy` heading that has any, subsections included. A quoted heading is not one. */
function remediesIn(markdown: string): string[] {
  const headings = parseMarkdown(markdown).children.filter((node) => node.type === "heading");
  return headings.flatMap((heading, index) => {
    if (!/^remedy:?$/i.test(textOf(heading).trim())) return [];
    const next = headings.slice(index + 1).find(({ depth }) => depth <= heading.depth);
    const remedy = markdown.slice(offsetsOf(heading)[1], next && offsetsOf(next)[0]).trim();
    return remedy === "" || remedy === NO_RESPONSE ? [] : [remedy];
  });
}
