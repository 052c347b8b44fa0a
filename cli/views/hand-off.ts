import type { ItemResult } from "../../app/each-item.ts";
import type { EditResult } from "../../app/edit.ts";
import { evidenceOfRow } from "../../domain/evidence/evidence.ts";
import { Exit, type ExitCode } from "../../domain/exit.ts";
import type { Row } from "../../domain/hand-off/row.ts";
import { FIT_MEANING, MEANING, nextStep } from "../../domain/hand-off/words.ts";
import { exitCodeOf } from "../../domain/refusal.ts";
import { columns, indented, paragraphs, shellWord } from "../../domain/text.ts";
import { describeTotal } from "../../domain/usage.ts";
import type { Outcome } from "../output.ts";

const LABEL_WIDTH = 9;

interface DescribeOptions {
  /** Sections that go between its facts and what to do next. */
  readonly more?: readonly string[];
  /** In place of the next step that its state alone gives. */
  readonly next?: string;
}

/** One hand-off, ending with what to do next. */
export function describeHandOff(row: Row, { more = [], next = nextStep(row) }: DescribeOptions = {}): string {
  const { item, title, state, session, report, landing } = row;
  const facts = {
    State: `${state} (${state === "passed" && row.reason ? "the gates passed, but it cannot land as it is" : MEANING[state]})`,
    Connector: row.connector,
    Attempt: row.attempt,
    Branch: row.branch,
    Session: session && [session.id, session.link].filter(Boolean).join("  "),
    Started: row.startedAt,
    Deadline: row.deadline,
    Report: report && `${report.state} at ${report.finishedAt}: ${report.summary}`,
    Asks: row.needs,
    Fit: row.fit && `${row.fit} (${FIT_MEANING[row.fit]})`,
    Evidence: evidenceOfRow(row).join("\n"),
    Cost: describeTotal(row),
    Landing: landing && `${landing.branch} at ${landing.commit.slice(0, 12)}`,
    Clone: landing && state === "failed" ? landing.worktree : null,
  };
  const head = `${title ? `${item}: ${title}` : item}\n${indented(factLines(facts))}`;
  return paragraphs([head, ...more, row.notes.map((text) => `Note: ${text}`).join("\n"), next]);
}

/** The facts that have a value, in two columns. */
export function factLines(facts: Readonly<Record<string, string | null>>): string {
  return columns(
    Object.entries(facts).flatMap(([label, text]) => (text ? [[label, text]] : [])),
    [LABEL_WIDTH],
  ).join("\n");
}

/** The exit code of a verb that waited for the end. */
export function exitAtEnd({ state, reason }: Pick<Row, "state" | "reason">, isPending: boolean): ExitCode {
  if (state === "passed" || state === "landed") return Exit.done;
  if (isPending) return Exit.pending;
  return reason ? exitCodeOf(reason) : Exit.refused;
}

/** One row for one typed item, and a list for several. The exit code is that of the first that is not done. */
export function itemsOutcome(results: readonly ItemResult[], typedCount: number): Outcome {
  const rows = results.map(({ row }) => row);
  return {
    json: typedCount > 1 ? rows : rows[0],
    text: results.map(({ row, next }) => describeHandOff(row, { next })).join("\n\n"),
    exit: results.find(({ exit }) => exit)?.exit,
  };
}

export function describeEdit({ item, path, conflicts, next }: EditResult): string {
  return paragraphs([
    `The work on ${item} is on today's default branch in\n${indented(path)}`,
    conflicts.length > 0 && `It has conflict markers in\n${indented(conflicts.join("\n"))}`,
    `Next: \`cd ${shellWord(path)}\`, ${conflicts.length > 0 ? "resolve them" : "make your change"} and commit. Then \`${next}\` checks it, and makes it the landing branch.`,
  ]);
}
