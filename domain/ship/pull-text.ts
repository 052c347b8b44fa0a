import type { Config } from "../config.ts";
import type { CommitId, ItemId } from "../ids.ts";
import { defused } from "../post/defuse.ts";
import { markdownText, oneLine, paragraphs } from "../text.ts";

/** The title and the report are masked already. */
interface PullFacts {
  readonly item: ItemId;
  readonly head: CommitId;
  readonly report: string | null;
  readonly gates: Config["gates"];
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

export function pullBody(facts: PullFacts): string {
  const [, issue] = /^gh-(\d+)$/.exec(facts.item) ?? [];
  return `${issue ? `Closes #${issue}` : `Work item: ${facts.item}`}\n\n${describeWork(facts)}`;
}

/** For a pull request that was open already, whose description people may have edited. */
export function newHeadComment(facts: PullFacts): string {
  return `New work on ${facts.item} is on this branch.\n\n${describeWork(facts)}`;
}

export function stopComment(head: CommitId, why: string): string {
  return `\`abcd ship\` stopped at commit ${head}, and did not mark this pull request as ready.\n\n${defused(why)}`;
}

function describeWork({ head, report, gates }: PullFacts): string {
  const passed = gates.map(({ name }) => `- ${defused(markdownText(name))}`).join("\n");
  return paragraphs([
    ...quotedReport(report?.replace(/^# .*\n*/, "") ?? ""),
    "## Gates",
    passed
      ? `These passed on the sender's computer, on the files of commit ${head}:\n\n${passed}`
      : `**Nothing was checked.** This repository declares no gates, so nothing checked commit ${head}.`,
  ]);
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
