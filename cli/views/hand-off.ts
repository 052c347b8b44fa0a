import { Exit, type ExitCode } from "../../domain/exit.ts";
import type { Row } from "../../domain/hand-off/row.ts";
import { MEANING, nextStep } from "../../domain/hand-off/words.ts";
import { exitCodeOf } from "../../domain/refusal.ts";
import { columns, indented, paragraphs } from "../../domain/text.ts";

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
    State: `${state} (${MEANING[state]})`,
    Connector: row.connector,
    Attempt: row.attempt,
    Branch: row.branch,
    Session: session && [session.id, session.link].filter(Boolean).join("  "),
    Deadline: row.deadline,
    Report: report && `${report.state} at ${report.finishedAt}: ${report.summary}`,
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
