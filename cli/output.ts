import type { ExitCode } from "../domain/exit.ts";
import { describeReason, exitCodeOf, fullReason } from "../domain/refusal.ts";
import { inert, inertJson } from "../domain/text.ts";

/** What a verb gives back. Only this module prints, so no text from outside can act on the terminal. */
export interface Outcome {
  readonly json: unknown;
  readonly text: string;
  /** What a pipe or a file gets in place of `text`, byte for byte. A terminal never does. */
  readonly piped?: Uint8Array;
  readonly exit?: ExitCode;
}

/** Progress and warnings. They go to stderr, so stdout stays one JSON value. */
export function note(text: string): void {
  showStatus("");
  process.stderr.write(`${inert(text)}\n`);
}

/** Part of a verb's text, shown before the verb has finished. */
export function print(text: string): void {
  process.stdout.write(`${inert(text)}\n`);
}

let statusText = "";
let statusLine: ReturnType<typeof import("log-update").createLogUpdate> | undefined;

/** Text at the foot of a terminal, replaced by the next. Nothing is written to a pipe. */
export function showStatus(text: string): void {
  if (!process.stderr.isTTY || text === statusText) return;
  statusText = text;
  const draw = (): void => (statusText ? statusLine?.(inert(statusText)) : statusLine?.clear());
  if (statusLine) draw();
  // Loaded on use: most verbs show none, and it takes as long to load as they take to run.
  else
    void import("log-update").then(({ createLogUpdate }) => {
      statusLine ??= createLogUpdate(process.stderr, { showCursor: true });
      draw();
    });
}

export function present(outcome: Outcome, asJson: boolean): void {
  if (!asJson && outcome.piped && !process.stdout.isTTY) {
    process.stdout.write(outcome.piped);
  } else {
    const text = asJson ? inertJson(outcome.json) : inert(outcome.text).trimEnd();
    if (text !== "") process.stdout.write(`${text}\n`);
  }
  process.exitCode = outcome.exit ?? 0;
}

/** The one place where a refusal becomes a message and an exit code. */
export function presentFailure(error: unknown, asJson: boolean): void {
  const full = fullReason(error);
  note(`abcd: ${describeReason(full)}`);
  present({ json: { error: full }, text: "", exit: exitCodeOf(full) }, asJson);
}
