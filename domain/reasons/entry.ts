import { BLAMES, type Blame } from "../blame.ts";
import type { ExitCode } from "../exit.ts";

/** One row of the reason table. `{name}` in a text is filled in by whoever raises it. */
interface ReasonEntry<Cause = string, Fix = string> {
  /** `Exit.refused` where it is left out. */
  readonly exit?: ExitCode;
  /** Whoever raises it may know better. */
  readonly blame: Blame;
  readonly cause: Cause;
  readonly fix: Fix;
  /** A fault that can pass by itself, such as a network outage. Only these are retried. */
  readonly transient?: true;
}

export type ReasonTable = Readonly<Record<string, ReasonEntry>>;

type MakeEntry = <const Cause extends string, const Fix extends string>(
  cause: Cause,
  fix: Fix,
  more?: Pick<ReasonEntry, "exit" | "transient">,
) => ReasonEntry<Cause, Fix>;

function entriesBlaming(party: Blame): MakeEntry {
  return (cause, fix, more) => ({ blame: party, cause, fix, ...more });
}

/** `blame.agent(cause, fix)` is a row whose fault is usually the agent's. */
export const blame = Object.fromEntries(BLAMES.map((party) => [party, entriesBlaming(party)])) as Record<
  Blame,
  MakeEntry
>;
