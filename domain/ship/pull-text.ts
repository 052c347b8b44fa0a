import { closingMessage } from "../commit.ts";
import type { Config } from "../config.ts";
import type { PullWording } from "../hand-off/request.ts";
import type { CommitId, ItemId } from "../ids.ts";
import { issueNumberOf } from "../ids.ts";
import { defused } from "../post/defuse.ts";
import { markdownText, oneLine, paragraphs, pluralise } from "../text.ts";

/** The title and the report are masked already. */
interface PullFacts {
  readonly item: ItemId;
  readonly head: CommitId;
  readonly report: string | null;
  readonly gates: Config["gates"];
  /** A sentence each, masked already. */
  readonly evidence?: readonly string[];
}

const LONGEST_TITLE = 200;
/** Defusing and quoting make it at most two and a half times as long, which still leaves room in a body. */
const LONGEST_REPORT = 20_000;
/** The headings that `hand-back` writes. Any other is the agent's text. */
const REPORT_HEADING =
  /^(## (?:What it did|What failed|What it needs from the person|Still open on the checklist|Why the push failed))$/m;

export function pullTitle(item: ItemId, title: string): string {
  return oneLine(defused(title), LONGEST_TITLE) || item;
}

/** The subject of the work's only commit, and the repository's template. Both are masked already. */
export interface Conventions {
  readonly subject: string | undefined;
  readonly template: string | undefined;
}

/** The person's words come before the repository's conventions, and those before abcd's own text. */
export function worded(
  ours: { title: string; body: string },
  items: readonly ItemId[],
  { subject, template }: Conventions,
  { title, body }: PullWording = {},
): { title: string; body: string } {
  const closing = items.filter((item) => closingMessage([body ?? ""], item)).map(referenceTo);
  return {
    title: title ?? (oneLine(defused(subject ?? ""), LONGEST_TITLE) || ours.title),
    body:
      body === undefined
        ? paragraphs([template?.trim() && `${template.replaceAll("\r\n", "\n").trim()}\n\n---`, ours.body])
        : closing.length > 0
          ? paragraphs([body.trimEnd(), ...closing])
          : body,
  };
}

export function pullBody(facts: PullFacts): string {
  return `${referenceTo(facts.item)}\n\n${describeWork(facts)}`;
}

function referenceTo(item: ItemId): string {
  const issue = issueNumberOf(item);
  return issue ? `Closes #${issue}` : `Work item: ${item}`;
}

/** One pull request for several items. Their titles and summaries are masked already. */
export function stackPullText(
  items: readonly { item: ItemId; title: string | null; summary: string | null; evidence?: readonly string[] }[],
  checked: Pick<PullFacts, "head" | "gates">,
): { title: string; body: string } {
  const [first] = items;
  const all = `Land ${pluralise(items.length, "item")}: ${items.map(({ item }) => item).join(", ")}`;
  const longest = Math.floor(LONGEST_REPORT / items.length / 2);
  const sections = items.map(({ item, title, summary, evidence = [] }) =>
    paragraphs([
      `## ${item}`,
      ...[title, summary].map((text) => quoted(oneLine(text ?? "", longest))),
      bullets(evidence.map((text) => oneLine(text, longest))),
      referenceTo(item),
    ]),
  );
  return {
    title: first && items.length === 1 ? pullTitle(first.item, first.title ?? "") : oneLine(all, LONGEST_TITLE),
    body: paragraphs([...sections, describeWork({ ...checked, report: null })]),
  };
}

/** For a pull request that was open already, whose description people may have edited. */
export function newHeadComment(facts: PullFacts): string {
  return `New work on ${facts.item} is on this branch.\n\n${describeWork(facts)}`;
}

export function stopComment(head: CommitId, why: string): string {
  return `\`abcd ship\` stopped at commit ${head}, and did not mark this pull request as ready.\n\n${defused(why)}`;
}

function describeWork({ head, report, gates, evidence = [] }: Omit<PullFacts, "item">): string {
  const passed = bullets(gates.map(({ name }) => name));
  return paragraphs([
    ...quotedReport(report?.replace(/^# .*\n*/, "") ?? ""),
    "## Gates",
    passed
      ? `These passed on the sender's computer, on the files of commit ${head}:\n\n${passed}`
      : `**Nothing was checked.** This repository declares no gates, so nothing checked commit ${head}.`,
    evidence.length > 0 && `## Evidence\n\n${bullets(evidence)}`,
  ]);
}

function bullets(texts: readonly string[]): string {
  return texts.map((text) => `- ${defused(markdownText(text))}`).join("\n");
}

/** Only abcd's words stand at the margin, so a reader can tell whose each line is. */
function quotedReport(report: string): string[] {
  const characters = [...report];
  const parts = characters.slice(0, LONGEST_REPORT).join("").split(REPORT_HEADING);
  return [
    ...parts.map((part, index) => (index % 2 === 1 ? part : quoted(part))),
    characters.length > LONGEST_REPORT ? "(The rest of the report is left out.)" : "",
  ];
}

function quoted(text: string): string {
  const lines = defused(text).trimEnd().replace(/^\n+/, "");
  return lines === "" ? "" : lines.replace(/^(?=.)/gm, " ").replace(/^/gm, ">");
}
