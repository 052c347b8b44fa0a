import { journalPath } from "../activities/home/requests.ts";
import { readText } from "../activities/system/files.ts";
import type { Row } from "../domain/hand-off/row.ts";
import { indented, inWords } from "../domain/text.ts";
import { locateItem } from "./hand-offs/item.ts";
import { readHandOff } from "./hand-offs/rows.ts";
import type { Outcome } from "./output.ts";
import { describeHandOff } from "./views/hand-off.ts";

export async function run(typed: string): Promise<Outcome> {
  const { checkout, item } = await locateItem(typed);
  const { row, run: newest, remote } = await readHandOff(checkout, item);
  const report = remote?.found?.report;
  const body = report && report.finishedAt === row.report?.finishedAt ? report.body : undefined;
  const journal = newest && row.timeline.length > 0 ? await readText(journalPath(newest.progress.request)) : undefined;
  const sections = Object.entries({ Timeline: timelineOf(row), Report: body, Checks: journal?.trimEnd() });
  const more = sections.flatMap(([title, text]) => (text ? [`${title}\n${indented(text)}`] : []));
  return { json: row, text: describeHandOff(row, ...more) };
}

function timelineOf({ timeline }: Row): string {
  const lines = timeline.map(({ state, at }, index) => {
    const next = timeline[index + 1];
    return `${at}  ${state.padEnd(12)}${next ? inWords(Date.parse(next.at) - Date.parse(at)) : ""}`.trimEnd();
  });
  return lines.join("\n");
}
