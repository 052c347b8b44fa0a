import { isUtf8 } from "node:buffer";
import { type LocatedItem, locateItem } from "../app/checkout.ts";
import { readDiff, readLogs, readStory } from "../app/show.ts";
import type { AttemptSummary, Row } from "../domain/hand-off/row.ts";
import { columns, formatDuration, indented } from "../domain/text.ts";
import type { Outcome } from "./output.ts";
import { describeHandOff } from "./views/hand-off.ts";
import { describeShip, nextAfterShip } from "./views/ship.ts";

const STATE_WIDTH = 10;

export async function run(typed: string, options: { diff?: true; log?: true }): Promise<Outcome> {
  const located = await locateItem(typed);
  return options.diff ? showDiff(located) : options.log ? showLogs(located) : showStory(located);
}

async function showDiff(located: LocatedItem): Promise<Outcome> {
  const { base, commit, patch, readable } = await readDiff(located);
  // A JSON string cannot hold other bytes.
  const diffBase64 = isUtf8(patch) ? null : patch.toString("base64");
  return {
    json: { item: located.item, base, commit, diff: patch.toString(), diffBase64 },
    text: readable.toString(),
    piped: patch,
  };
}

async function showLogs(located: LocatedItem): Promise<Outcome> {
  const logs = await readLogs(located);
  return {
    json: { item: located.item, logs },
    text: logs.map(({ path, tail }) => `${path}\n${indented(tail || "(empty)")}`).join("\n\n"),
  };
}

async function showStory(located: LocatedItem): Promise<Outcome> {
  const { row, next, attempts, report, journal, ship } = await readStory(located);
  const sections = Object.entries({
    Attempts: attempts.length > 1 && attempts.map(attemptLine).join("\n"),
    Timeline: timelineOf(row),
    Report: report,
    Checks: journal?.trimEnd(),
    Ship: ship && describeShip(ship),
  });
  const more = sections.flatMap(([title, text]) => (text ? [`${title}\n${indented(text)}`] : []));
  const isShipped = ship && row.state !== "landed" && ship.landing === row.landing?.commit;
  return {
    json: { ...row, attempts, ship },
    text: describeHandOff(row, { more, next: isShipped ? nextAfterShip(ship) : next }),
  };
}

function attemptLine({ attempt, startedAt, state, reason }: AttemptSummary, index: number): string {
  const words = [`${index + 1}.`, attempt, startedAt, `${state}${reason ? ` (${reason.code})` : ""}`];
  return words.filter(Boolean).join("  ");
}

function timelineOf({ timeline }: Row): string {
  const rows = timeline.map(({ state, at }, index) => {
    const next = timeline[index + 1];
    return [at, state, next ? formatDuration(Date.parse(next.at) - Date.parse(at)) : ""];
  });
  return columns(rows, [0, STATE_WIDTH]).join("\n");
}
