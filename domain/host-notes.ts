import { needsIn } from "./needs.ts";
import type { ReportHead, ReportSections } from "./report.ts";

const LONGEST_SECTION = 8_000;
const HEADING = /^ {0,3}#{1,6}[ \t]+(What (?:it|I) did|What failed|What (?:it|I) needs?\b.*?)[ \t:#]*$/im;

/** What an agent that cannot run `hand-back` has written in the report's file. Any part may be missing. */
export function readHostNotes(text: string): { state?: ReportHead["state"] } & ReportSections {
  const notes = text.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " ");
  const [opening = "", ...parts] = notes.split(HEADING);
  const under = (heading: RegExp): string =>
    parts.filter((_, index) => index % 2 === 1 && heading.test(parts[index - 1] ?? "")).join("\n");
  const word = /^\W*state\W+(stopped|handed.back)/im.exec(opening)?.[1]?.toLowerCase();
  const loose = opening.replace(/^(?:\W*state\W.*|---|# .*)$/gim, "");
  const cut = (section: string): string => section.trim().slice(0, LONGEST_SECTION);
  return {
    state: word === undefined ? undefined : word === "stopped" ? "stopped" : "handed-back",
    did: cut(under(/did$/i)) || cut(loose),
    failed: cut(under(/failed$/i)),
    needs: needsIn(notes) ?? "",
  };
}
