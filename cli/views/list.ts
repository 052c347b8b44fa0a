import cliTruncate from "cli-truncate";
import type { Row } from "../../domain/hand-off/row.ts";
import { hasEnded, type State } from "../../domain/hand-off/states.ts";
import { inWords, oneLine } from "../../domain/text.ts";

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
  "landed",
];

const MOST_CAVEATS = 10;

export function inListOrder(rows: readonly Row[]): Row[] {
  return rows.toSorted(
    (a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state) || (b.updatedAt ?? "").localeCompare(a.updatedAt ?? ""),
  );
}

export function describeList(rows: readonly Row[], columns: number, now: Date): string {
  if (rows.length === 0) return "No hand-offs.\nNext: start one with `abcd send <item>`.";
  const age = ({ updatedAt }: Row): string =>
    updatedAt ? inWords(Math.max(1000, now.getTime() - Date.parse(updatedAt))) : "";
  const cells = [
    ["ITEM", "STATE", "SINCE", "TITLE"],
    ...rows.map((row) => [row.item, row.state, age(row), row.title ?? row.report?.summary ?? ""]),
  ];
  const widths = [0, 1, 2].map((column) =>
    cells.reduce((widest, line) => Math.max(widest, line[column]?.length ?? 0), 0),
  );
  const lines = cells.map((line) => {
    const start = widths.map((width, column) => `${line[column]?.padEnd(width)}  `).join("");
    const title = oneLine(line[3] ?? "", Infinity);
    return (
      start + (columns === Infinity ? title : cliTruncate(title, Math.max(10, columns - start.length)))
    ).trimEnd();
  });
  const next = "Next: `abcd show <item>` says what to do with each.";
  return [lines.join("\n"), describeCaveats(rows), next].filter(Boolean).join("\n\n");
}

/** What a state does not tell: that a hand-off is stuck, or that a pass is worth less than it seems. */
function describeCaveats(rows: readonly Row[]): string {
  const stalls = rows.flatMap(({ item, state, reason }) =>
    reason && !hasEnded(state) ? [`${item}: ${reason.message.split("\n")[0]}`] : [],
  );
  const notes = rows.flatMap(({ item, state, notes }) =>
    state === "passed" ? notes.map((text) => `${item}: ${text}`) : [],
  );
  const lines = [...stalls, ...notes];
  const rest = lines.length - MOST_CAVEATS;
  return [...lines.slice(0, MOST_CAVEATS), ...(rest > 0 ? [`And ${rest} more.`] : [])].join("\n");
}
