import type { Blame } from "../blame.ts";
import type { ExitCode } from "../exit.ts";

/** One row of the reason table. `{name}` in a text is filled in by whoever raises it. */
export interface ReasonEntry {
  readonly exit: ExitCode;
  /** Whoever raises it may know better. */
  readonly blame: Blame;
  readonly cause: string;
  readonly fix: string;
  /** A fault that can pass by itself, such as a network outage. Only these are retried. */
  readonly transient?: true;
}

export type ReasonTable = Readonly<Record<string, ReasonEntry>>;
