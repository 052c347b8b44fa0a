import { withoutInvisibles } from "./text.ts";

const HEADING = /^ {0,3}(?:#{1,6}[ \t]+|\*\*)(.*?)[\s#*:]*$/;
const NEEDS =
  /^(?:what (?:it|i|we) needs?(?: from (?:the person|you))?|needs?(?: from (?:the person|you))?|questions?(?: for (?:the person|you))?)$/i;
/** Any other heading is the agent's own, and part of what it asks. */
const OTHER_SECTION = /^(?:what (?:it|i|we) did|what failed|still open on the checklist|why the push failed)$/i;
const NOTHING =
  /^(?:(?:nothing|none|no|nil|null|n\/?a|not applicable|no (?:action|input|questions?|decisions?|needs))(?: (?:is|are|else|further|more|needed|required|from (?:you|the person)|at (?:all|this time)|for now))*|what you need from the person)?$/i;
const LONGEST_CHARACTERS = 2000;

/** What a report asks of the person; null where it asks nothing. */
export function needsIn(report: string): string | null {
  const lines: string[] = [];
  let isAsking = false;
  for (const line of report.split("\n")) {
    const title = HEADING.exec(line.slice(0, 200))?.[1] ?? "";
    if (NEEDS.test(title) || OTHER_SECTION.test(title)) isAsking = NEEDS.test(title);
    else if (isAsking) lines.push(line);
  }
  const words = (line: string): string =>
    withoutInvisibles(line)
      .replace(/[\s*_`.!,()<>[\]"'—–-]+/g, " ")
      .trim();
  if (lines.every((line) => NOTHING.test(words(line)))) return null;
  const characters = [...lines.join("\n").trim()];
  return (
    characters.slice(0, LONGEST_CHARACTERS).join("") +
    (characters.length > LONGEST_CHARACTERS ? "… (the report has the rest)" : "")
  );
}
