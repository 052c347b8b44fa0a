import { styleText } from "node:util";
import type { ReturnEntry } from "../../domain/away/situation.ts";
import { evidenceOfRow } from "../../domain/evidence/evidence.ts";
import { FIT_MEANING } from "../../domain/hand-off/words.ts";
import type { ItemId } from "../../domain/ids.ts";
import type { GateResult, ReviewEntry } from "../../domain/review-queue.ts";
import { indented, inert, oneLine, paragraphs, pluralise } from "../../domain/text.ts";
import { describeTotal } from "../../domain/usage.ts";
import { describeReturnList } from "./away.ts";
import { factLines } from "./hand-off.ts";

const MOST_LINES = 30;
const LONGEST_LINE = 600;

/** All that the person needs to decide on one item, with the question last, next to their keys. */
export function describeCard(entry: ReviewEntry, index: number, count: number): string {
  const { item, title, fit, reason } = entry;
  const section = (name: string, text: string | null): string | null =>
    text && `${name}\n${indented(shortened(text, item))}`;
  const facts = factLines({
    State: entry.why,
    Gates: describeGates(entry.gates),
    Evidence: evidenceOfRow(entry).join("\n"),
    Fit: fit && `${fit} (${FIT_MEANING[fit]})`,
    Cost: describeTotal(entry),
  });
  return paragraphs([
    `── ${index + 1} of ${count} ── ${item}${title ? `: ${oneLine(title, LONGEST_LINE)}` : ""}`,
    section("Item", entry.text),
    section("Report", entry.reportText),
    section("Changes", entry.diffstat),
    section("Details", reason?.message.split("\n").slice(1).join("\n") ?? null),
    facts,
    entry.needs && `It asks\n${indented(entry.needs)}`,
  ]);
}

export function describeGates(gates: readonly GateResult[]): string {
  return gates.map(({ name, result }) => `${name}: ${result.replace("-", " ")}`).join(", ") || "there are none";
}

function shortened(text: string, item: ItemId): string {
  const lines = text.trimEnd().split("\n");
  const rest = lines.length - MOST_LINES;
  return rest <= 0
    ? lines.join("\n")
    : [
        ...lines.slice(0, MOST_LINES),
        `… and ${pluralise(rest, "more line")}, which \`abcd review ${item} --page\` shows`,
      ].join("\n");
}

export function describeOthers(others: readonly ReturnEntry[]): string {
  return describeReturnList({ readyToLand: [], needsYou: [...others], working: [] });
}

/** The only escapes in it are these colours. */
export function colouredPatch(patch: string): string {
  if (process.env.NO_COLOR) return inert(patch);
  const colours = { "+": "green", "-": "red", "@": "cyan", d: "bold" } as const;
  return inert(patch).replace(/^(?:[+-]|@@|diff --git ).*/gm, (line) =>
    styleText(colours[line[0] as keyof typeof colours], line),
  );
}
