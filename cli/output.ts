import type { ExitCode } from "../domain/exit.ts";
import { asRefusal, exitCodeOf, type Reason, withDetail } from "../domain/refusal.ts";
import { indented, inert } from "../domain/text.ts";

/** What a verb gives back. Only this module prints, so no text from outside can act on the terminal. */
export interface Outcome {
  readonly json: unknown;
  readonly text: string;
  readonly exit?: ExitCode;
}

/** Progress and warnings. They go to stderr, so stdout stays one JSON value. */
export function note(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}

export function present(outcome: Outcome, asJson: boolean): void {
  const text = asJson ? JSON.stringify(outcome.json, null, 2) : inert(outcome.text).trimEnd();
  if (text !== "") process.stdout.write(`${text}\n`);
  process.exitCode = outcome.exit ?? 0;
}

export function describeReason({ code, message, fix }: Reason): string {
  const [cause, ...detail] = message.split("\n");
  return [cause, ...detail.map(indented), `Next: ${fix} (docs/troubleshooting.md#${code})`].join("\n");
}

/** The one place where a refusal becomes a message and an exit code. */
export function presentFailure(error: unknown, asJson: boolean): void {
  const { reason, detail } = asRefusal(error);
  const full = withDetail(reason, detail);
  note(`abcd: ${describeReason(full)}`);
  present({ json: { error: full }, text: "", exit: exitCodeOf(reason) }, asJson);
}
