import { withoutInvisibles } from "./text.ts";

const HEADING = /^ {0,3}(?:#{1,6}[ \t]+|\*\*)(.*?)[\s#*:]*$/;
const LABEL = /^ {0,3}\*\*([^*]{1,100}?):?\*\*:?[ \t]+(?=\S)/;
const NEEDS =
  /^(?:what (?:it|i|we) needs?|what(?: is|'s) needed|needs?|needed|(?:open )?questions?|decisions? needed)(?: (?:from|for) (?:you|(?:the |a )?(?:person|maintainer|user|reviewer|human|owner)s?))?$/i;
/** Any other heading is the agent's own, and part of what it asks. */
const OTHER_SECTION = /^(?:what (?:it|i|we) did|what failed|still open on the checklist|why the push failed)$/i;
const NOTHING =
  /^(?:(?:nothing|none|no|nil|null|n\/?a|not applicable|no (?:further |open )?(?:actions?|input|questions?|decisions?|needs|blockers))(?: (?:is|are|else|further|more|needed|required|blocking|outstanding|to (?:do|decide|ask|answer|report)|from (?:you|the \w+)|at (?:all|this time|the moment)|(?:for|right) now))*|what you need from the person)?$/i;
/** After a "Nothing", these take it back: the first anywhere, the second before the next heading. */
const ASKS = /[?？]|\b(?:please|decide|decision|confirm|choose)\b/i;
const HEDGES = /\b(?:but|however|except|unless|though|although|apart|other than|should|must|needs?|you|your)\b/i;
const LONGEST_CHARACTERS = 2000;

/** What a report asks of the person; null where it asks nothing. */
export function needsIn(report: string): string | null {
  const sections: string[][] = [];
  let isAsking = false;
  for (const line of report.split("\n")) {
    const label = LABEL.exec(line);
    const title = label?.[1] ?? HEADING.exec(line.slice(0, 200))?.[1] ?? "";
    if (NEEDS.test(title) || OTHER_SECTION.test(title)) {
      isAsking = NEEDS.test(title);
      if (isAsking) sections.push(label ? [line.slice(label[0].length)] : []);
    } else if (isAsking) sections.at(-1)?.push(line);
  }
  const asked = sections.map((lines) => lines.join("\n").trim()).filter((text) => !asksNothing(text));
  if (asked.length === 0) return null;
  const characters = [...asked.join("\n\n")];
  return (
    characters.slice(0, LONGEST_CHARACTERS).join("") +
    (characters.length > LONGEST_CHARACTERS ? "… (the report has the rest)" : "")
  );
}

/** It opens with a word for nothing, and the rest only explains that. In doubt it asks, which costs the person one key. */
function asksNothing(text: string): boolean {
  const clausesOf = (part: string): string[] =>
    withoutInvisibles(part)
      .split(/[.;:,!(\n—–]| - /)
      .map((clause) => clause.replace(/[\s*_`()<>[\]"'-]+/g, " ").trim())
      .filter(Boolean);
  const says = (part: string, words: RegExp): boolean =>
    clausesOf(part).some((clause) => !NOTHING.test(clause) && words.test(clause));
  const [own = ""] = text.split(/\n#{1,6} /);
  return (
    NOTHING.test(clausesOf(text)[0] ?? "") && !says(text, ASKS) && !says(own, HEDGES) && !/[^\P{L}\p{ASCII}]/u.test(own)
  );
}
