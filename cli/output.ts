import type { ExitCode } from "../domain/exit.ts";
import { asRefusal, exitCodeOf, type Reason, withDetail } from "../domain/refusal.ts";
import { indented, inert, inertJson, oneLine } from "../domain/text.ts";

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
  live("");
  process.stderr.write(`${inert(text)}\n`);
}

/** Part of a verb's text, shown before the verb has finished. */
export function print(text: string): void {
  process.stdout.write(`${inert(text)}\n`);
}

let liveLine = "";

/** One line at the foot of a terminal, replaced by the next. Nothing is written to a pipe. */
export function live(text: string): void {
  if (!process.stderr.isTTY || text === liveLine) return;
  liveLine = text;
  process.stderr.write(`\r\x1b[2K${oneLine(text, (process.stderr.columns || 80) - 1)}`);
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

export function describeReason({ code, message, fix }: Reason): string {
  const [cause, ...detail] = message.split("\n");
  return [cause, ...detail.map(indented), `Next: ${fix} (abcd's docs/troubleshooting.md#${code})`].join("\n");
}

/** The one place where a refusal becomes a message and an exit code. */
export function presentFailure(error: unknown, asJson: boolean): void {
  const { reason, detail } = asRefusal(error);
  const full = withDetail(reason, detail);
  note(`abcd: ${describeReason(full)}`);
  present({ json: { error: full }, text: "", exit: exitCodeOf(reason) }, asJson);
}
