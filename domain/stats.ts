import * as z from "zod";
import { STATES } from "./hand-off/states.ts";
import { ItemId, RequestId } from "./ids.ts";
import { sumKnown, type Total, totalOf, Usage } from "./usage.ts";

/** One attempt, whether or not it got a session. The sync stores it, so it holds no free text. */
export const CountedAttempt = z.object({
  id: RequestId,
  startedAt: z.iso.datetime(),
  item: ItemId,
  connector: z.string().regex(/^[\w.-]+$/),
  /** Missing where no session was started. */
  usage: Usage.optional(),
  hasPassed: z.boolean(),
  failure: z
    .string()
    .regex(/^[\w-]+$/)
    .optional(),
  secondsToReport: z.number().nonnegative().optional(),
  /** The item's state now, if this was its last session. */
  fate: z.enum(STATES).optional(),
});
export type CountedAttempt = z.infer<typeof CountedAttempt>;

/** The public shape of one connector in `stats`. The first four count items. */
export interface ConnectorStats extends Total {
  readonly connector: string;
  readonly sent: number;
  readonly passed: number;
  readonly landed: number;
  readonly dropped: number;
  readonly sessions: number;
  readonly failures: readonly { readonly code: string; readonly count: number }[];
  readonly medianSecondsToReport: number | null;
  /** All that was spent, on failures too, over the items that landed. */
  readonly usdPerLanded: number | null;
}

export interface Stats {
  readonly since: string | null;
  /** How many other machines' hand-offs are counted, as of the last sync. */
  readonly otherMachines: number;
  readonly connectors: readonly ConnectorStats[];
  readonly flakes: readonly { readonly gate: string; readonly count: number }[];
}

export function statsOf(
  attempts: readonly CountedAttempt[],
  flakyGates: readonly string[],
): Omit<Stats, "since" | "otherMachines"> {
  const names = [...new Set(attempts.map(({ connector }) => connector))].sort();
  return {
    connectors: names.map((name) =>
      connectorStats(
        name,
        attempts.filter(({ connector }) => connector === name),
      ),
    ),
    flakes: commonestFirst(flakyGates).map(([gate, count]) => ({ gate, count })),
  };
}

function connectorStats(connector: string, attempts: readonly CountedAttempt[]): ConnectorStats {
  const items = (wanted: (attempt: CountedAttempt) => unknown): number =>
    new Set(attempts.filter(wanted).map(({ item }) => item)).size;
  const usages = attempts.flatMap(({ usage }) => usage ?? []);
  const [total, landed] = [totalOf(usages), items(({ fate }) => fate === "landed")];
  const usd = total.usage?.usd ?? null;
  return {
    connector,
    sent: items(({ usage }) => usage),
    passed: items(({ hasPassed, fate }) => hasPassed || fate === "passed"),
    landed,
    dropped: items(({ fate }) => fate === "dropped"),
    sessions: usages.length,
    failures: commonestFirst(attempts.flatMap(({ failure }) => failure ?? [])).map(([code, count]) => ({
      code,
      count,
    })),
    medianSecondsToReport: median(attempts.flatMap(({ secondsToReport }) => secondsToReport ?? [])),
    ...total,
    usdPerLanded: usd === null || landed === 0 ? null : sumKnown([usd / landed]),
  };
}

function commonestFirst(names: readonly string[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const name of names.toSorted()) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort(([, one], [, other]) => other - one);
}

function median(values: readonly number[]): number | null {
  const sorted = values.toSorted((one, other) => one - other);
  const [low, high] = [sorted[Math.floor((sorted.length - 1) / 2)], sorted[Math.floor(sorted.length / 2)]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}
