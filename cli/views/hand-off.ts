import { Exit, type ExitCode } from "../../domain/exit.ts";
import type { Row, Run } from "../../domain/hand-off/row.ts";
import { MEANING } from "../../domain/hand-off/words.ts";
import { exitCodeOf } from "../../domain/refusal.ts";
import { indented } from "../../domain/text.ts";
import { describeReason } from "../output.ts";

const LABEL_WIDTH = 11;

export interface Telling {
  /** Sections that go between its facts and what to do next. */
  readonly more?: readonly string[];
  /** In place of the next step that its state alone gives. */
  readonly next?: string;
}

/** One hand-off, ending with what to do next. */
export function describeHandOff(row: Row, { more = [], next = nextStep(row) }: Telling = {}): string {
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
  return [head, ...more, row.notes.map((text) => `Note: ${text}`).join("\n"), next].filter(Boolean).join("\n\n");
}

/** The facts that have a value, in two columns. */
export function factLines(facts: Readonly<Record<string, string | null>>): string {
  const line = (label: string, text: string): string =>
    label.padEnd(LABEL_WIDTH) + text.replaceAll("\n", "\n".padEnd(LABEL_WIDTH + 1));
  return Object.entries(facts)
    .flatMap(([label, text]) => (text ? [line(label, text)] : []))
    .join("\n");
}

export function nextStep({ item, state, reason, landing }: Row, run?: Run): string {
  if (reason) return describeReason(reason);
  if (state === "handed-back" && run?.isOpen) return `Next: follow it with \`abcd wait ${item}\`.`;
  switch (state) {
    case "passed":
      return `Next: review ${landing?.branch}, then push it with \`git push origin ${landing?.branch}\`.`;
    case "handed-back":
      return `Next: run \`abcd collect ${item}\` to check the work here.`;
    case "landed":
      return "Nothing is left to do.";
    case "unknown":
      return `Next: look at the branch, or start again with \`abcd send ${item}\`.`;
    case "unconfirmed":
      return `The host named no session, so one may or may not have started. abcd keeps waiting, and does not launch again.\nNext: look on the host. If nothing runs there, run \`abcd cancel ${item}\`, then send again.`;
    default:
      return `Next: close the terminal, or follow it with \`abcd wait ${item}\`.`;
  }
}

/** The exit code of a verb that waited for the end. */
export function exitAtEnd({ state, reason }: Pick<Row, "state" | "reason">, isPending: boolean): ExitCode {
  if (state === "passed" || state === "landed") return Exit.done;
  if (isPending) return Exit.pending;
  return reason ? exitCodeOf(reason) : Exit.refused;
}
