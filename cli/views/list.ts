import { describeEvidence, isWorrying } from "../../domain/evidence/evidence.ts";
import type { Row } from "../../domain/hand-off/row.ts";
import { hasEnded, type State } from "../../domain/hand-off/states.ts";
import { columns, formatDuration, oneLine, paragraphs } from "../../domain/text.ts";
import { describeTotal, dollars, sumKnown, totalOfRows } from "../../domain/usage.ts";

/** What needs the person comes first. */
const ORDER: readonly State[] = [
  "passed",
  "handed-back",
  "failed",
  "stopped",
  "refused",
  "timed-out",
  "unconfirmed",
  "unknown",
  "preflight",
  "working",
  "launching",
  "checking",
  "cancelled",
  "dropped",
  "landed",
];

const MOST_CAVEATS = 10;
const LONGEST_QUESTION = 200;
const LEAST_TITLE_WIDTH = 10;

export function inListOrder(rows: readonly Row[]): Row[] {
  return rows.toSorted((a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state) || timeOf(b) - timeOf(a));
}

function timeOf({ updatedAt }: Row): number {
  return updatedAt ? Date.parse(updatedAt) : 0;
}

export async function describeList(rows: readonly Row[], width: number, now: Date): Promise<string> {
  if (rows.length === 0) return "No hand-offs.\nNext: start one with `abcd send <item>`.";
  const age = ({ updatedAt }: Row): string =>
    updatedAt ? formatDuration(Math.max(1000, now.getTime() - Date.parse(updatedAt))) : "";
  const total = totalOfRows(rows);
  const ifKnown = (cell: string): string[] => (total.usage ? [cell] : []);
  const cells = rows.map((row) => [
    row.item,
    row.state,
    age(row),
    ...ifKnown(briefly(row)),
    oneLine(row.title ?? row.report?.summary ?? "", Infinity),
  ]);
  const table = columns([["ITEM", "STATE", "SINCE", ...ifKnown("COST"), "TITLE"], ...cells]);
  const leastWidth = (table[0]?.indexOf("TITLE") ?? 0) + LEAST_TITLE_WIDTH;
  const lines = width === Infinity ? table : await cutTo(Math.max(leastWidth, width), table);
  const next = "Next: `abcd show <item>` says what to do with each.";
  return paragraphs([lines.join("\n"), total.usage && `Cost: ${describeTotal(total)}.`, describeCaveats(rows), next]);
}

async function cutTo(width: number, lines: readonly string[]): Promise<string[]> {
  // Slow to load, and a pipe has no need of it.
  const { default: cliTruncate } = await import("cli-truncate");
  return lines.map((line) => cliTruncate(line, width));
}

function briefly({ usage, usageLeavesOut }: Row): string {
  if (!usage) return "";
  const tokens = sumKnown([usage.inputTokens, usage.outputTokens]) ?? 0;
  return usage.usd === null
    ? `${tokens.toLocaleString("en", { notation: "compact" })} tokens`
    : dollars(usage.usd) + (usageLeavesOut ? "+" : "");
}

/** What a state does not tell: that a hand-off is stuck, or that a pass is worth less than it seems. */
function describeCaveats(rows: readonly Row[]): string {
  const stalls = rows.flatMap(({ item, state, reason }) =>
    reason && (!hasEnded(state) || state === "passed") ? [`${item}: ${reason.message.split("\n")[0]}`] : [],
  );
  const notes = rows.flatMap(({ item, state, notes, needs, evidence }) =>
    state === "passed"
      ? [
          ...(needs ? [`It asks: ${oneLine(needs, LONGEST_QUESTION)}`] : []),
          ...(evidence && isWorrying(evidence) ? describeEvidence(evidence).slice(0, 1) : []),
          ...notes,
        ].map((text) => `${item}: ${text}`)
      : [],
  );
  const lines = [...stalls, ...notes];
  const rest = lines.length - MOST_CAVEATS;
  return [...lines.slice(0, MOST_CAVEATS), ...(rest > 0 ? [`And ${rest} more.`] : [])].join("\n");
}
