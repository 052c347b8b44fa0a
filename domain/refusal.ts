import { type Blame, blameForFault } from "./blame.ts";
import { Exit, type ExitCode } from "./exit.ts";
import type { ReasonTable } from "./reasons/entry.ts";
import { type ReasonCode, reasons } from "./reasons/table.ts";
import { indented } from "./text.ts";

export interface Reason {
  readonly code: string;
  readonly message: string;
  readonly fix: string;
  /** Missing from a failure that release 0.1.0 recorded. */
  readonly blame?: Blame;
  /** Only for a rate limit or a spent plan: when it ends, or null where the service does not say. */
  readonly retryAt?: string | null;
}

type Blanks<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Blanks<Rest> : never;
type Fillings<Code extends ReasonCode> = Record<Blanks<(typeof reasons)[Code]["cause" | "fix"]>, string | number>;

const table: ReasonTable = reasons;

export function reasonFor<Code extends ReasonCode>(code: Code, fillings: Fillings<Code>): Reason {
  const values: Record<string, string | number> = fillings;
  const fill = (text: string): string => text.replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
  const { cause, fix, blame } = reasons[code];
  return { code, message: fill(cause), fix: fill(fix), blame };
}

export function exitCodeOf(reason: Reason): ExitCode {
  return table[reason.code]?.exit ?? Exit.refused;
}

export function isTransient(reason: Reason): boolean {
  return table[reason.code]?.transient === true;
}

export function withDetail(reason: Reason, detail: string | undefined): Reason {
  return detail ? { ...reason, message: `${reason.message}\n${detail}` } : reason;
}

/** The one error that abcd throws on purpose. */
export class Refusal extends Error {
  readonly reason: Reason;
  /** Another program's words (git's, a host's, a gate's log). Shown to the person, and kept out of Temporal. */
  readonly detail: string | undefined;

  constructor(reason: Reason, detail?: string) {
    super(reason.message);
    this.name = "Refusal";
    this.reason = reason;
    this.detail = detail?.trimEnd() || undefined;
  }

  /** Undefined leaves it as it is. */
  limitedUntil(retryAt: Reason["retryAt"]): Refusal {
    return retryAt === undefined ? this : new Refusal({ ...this.reason, retryAt }, this.detail);
  }

  blaming(blame: Blame): Refusal {
    return new Refusal({ ...this.reason, blame }, this.detail);
  }
}

export function refusal<Code extends ReasonCode>(code: Code, fillings: Fillings<Code>, detail?: string): Refusal {
  return new Refusal(reasonFor(code, fillings), detail);
}

export function isRefusal(error: unknown, ...codes: ReasonCode[]): error is Refusal {
  return error instanceof Refusal && (codes.length === 0 || codes.some((code) => code === error.reason.code));
}

/** For `.catch`: one of these refusals, or with none named any refusal, gives undefined. Any other fault stays one. */
export function ifRefused(...codes: ReasonCode[]): (error: unknown) => undefined {
  return (error) => {
    if (!isRefusal(error, ...codes)) throw error;
  };
}

export function asRefusal(error: unknown): Refusal {
  if (isRefusal(error)) return error;
  if (error instanceof Error && "syscall" in error && error.syscall === "uv_cwd") return refusal("own-folder-gone", {});
  const complaint = error instanceof Error ? error.message : String(error);
  return refusal("internal", {}, complaint).blaming(blameForFault(complaint));
}

export function describeReason({ code, message, fix }: Reason): string {
  const [cause, ...detail] = message.split("\n");
  return [cause, ...detail.map(indented), `Next: ${fix} (abcd's docs/troubleshooting.md#${code})`].join("\n");
}

export function misuse(verb: string, problem: string): Refusal {
  return refusal("usage", { verb, problem });
}

/** The reason for any error, with its detail. */
export function fullReason(error: unknown): Reason {
  const { reason, detail } = asRefusal(error);
  return withDetail(reason, detail);
}
