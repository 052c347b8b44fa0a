import type { Config } from "../config.ts";
import type { CommitId, ItemId } from "../ids.ts";
import { defused } from "../post/defuse.ts";
import { markdownText, oneLine } from "../text.ts";

/** The title and the report are masked already. */
export interface PullFacts {
  readonly item: ItemId;
  readonly head: CommitId;
  readonly report: string | null;
  readonly gates: Config["gates"];
}

const LONGEST_TITLE = 200;
/** Defusing can at most double it, which still leaves room in a body. */
const LONGEST_REPORT = 20_000;

export function pullTitle(item: ItemId, title: string): string {
  return oneLine(defused(title), LONGEST_TITLE) || item;
}

export function pullBody(facts: PullFacts): string {
  const [, issue] = /^gh-(\d+)$/.exec(facts.item) ?? [];
  return `${issue ? `Closes #${issue}` : `Work item: ${facts.item}`}\n\n${accountOf(facts)}`;
}

/** For a pull request that was open already, whose description people may have edited. */
export function newHeadComment(facts: PullFacts): string {
  return `New work on ${facts.item} is on this branch.\n\n${accountOf(facts)}`;
}

export function stopComment(head: CommitId, why: string): string {
  return `\`abcd ship\` stopped at commit ${head}, and did not mark this pull request as ready.\n\n${defused(why)}`;
}

function accountOf({ head, report, gates }: PullFacts): string {
  const passed = gates.map(({ name }) => `- ${defused(markdownText(name))}`).join("\n");
  return [
    report && defused(excerpt(report.replace(/^# .*\n*/, ""))),
    "## Gates",
    passed
      ? `These passed on the sender's computer, on the files of commit ${head}:\n\n${passed}`
      : `This repository declares no gates, so nothing checked commit ${head}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function excerpt(text: string): string {
  const characters = [...text];
  return characters.length <= LONGEST_REPORT
    ? text
    : `${characters.slice(0, LONGEST_REPORT).join("")}\n\n(The rest of the report is left out.)`;
}
