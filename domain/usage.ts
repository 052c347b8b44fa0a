import * as z from "zod";
import { pluralise } from "./text.ts";

const Amount = z.number().nonnegative().nullable();

/** What a host says that a session used. Null is unknown, and never zero. Input tokens include those read from a cache. */
export const Usage = z.object({ usd: Amount, inputTokens: Amount, outputTokens: Amount });
export type Usage = z.infer<typeof Usage>;

export const UNKNOWN_USAGE: Usage = { usd: null, inputTokens: null, outputTokens: null };
const KEYS = ["usd", "inputTokens", "outputTokens"] as const;

export interface Total {
  readonly usage: Usage | null;
  /** How many sessions `usage.usd` leaves out, since their cost is not known. Null where no session is known. */
  readonly usageLeavesOut: number | null;
}

function usageFrom(amountOf: (key: keyof Usage) => number | null): Usage | null {
  const usage = Usage.parse(Object.fromEntries(KEYS.map((key) => [key, amountOf(key)])));
  return KEYS.some((key) => usage[key] !== null) ? usage : null;
}

/** Null where none is known. Rounded, so that 0.1 and 0.2 make 0.3. */
export function sumKnown(amounts: readonly (number | null | undefined)[]): number | null {
  const known = amounts.filter((amount) => typeof amount === "number");
  return known.length > 0 ? Number(known.reduce((sum, amount) => sum + amount, 0).toFixed(9)) : null;
}

export function totalOf(sessions: readonly Usage[]): Total {
  return {
    usage: usageFrom((key) => sumKnown(sessions.map((session) => session[key]))),
    usageLeavesOut: sessions.length > 0 ? sessions.filter(({ usd }) => usd === null).length : null,
  };
}

/** A later answer that lacks a figure takes none back. */
export function newerUsage(earlier: Usage | undefined, later: Usage | null | undefined): Usage {
  return usageFrom((key) => later?.[key] ?? earlier?.[key] ?? null) ?? UNKNOWN_USAGE;
}

/** A plain decimal, with or without a dollar sign. "1,25" and "1,250" would be guesses. */
export function parseAmount(text: string): number | null {
  const [, digits] = /^\$?\s*((?:\d+\.?\d*|\.\d+)(?:e-?\d+)?)\s*(?:\$|usd)?$/i.exec(text.trim()) ?? [];
  return digits && Number.isFinite(Number(digits)) ? Number(digits) : null;
}

/** The last value of `key=value` in a program's output. The pairs may share a line. */
export function fieldIn(text: string, key: string): string | undefined {
  return [...text.matchAll(new RegExp(`(?:^|\\s)${key}[ \\t]*=[ \\t]*["']?([^\\s"']+)`, "gi"))].at(-1)?.[1];
}

export function usageInFields(text: string): Usage | null {
  return usageFrom((key) => parseAmount(fieldIn(text, key.replace("Tokens", "_?tokens")) ?? ""));
}

export function usageAsFields(usage: Usage | null): string {
  return KEYS.flatMap((key) => (usage?.[key] == null ? [] : `${key.replace("Tokens", "_tokens")}=${usage[key]}`)).join(
    " ",
  );
}

export function dollars(usd: number): string {
  return usd > 0 && usd < 0.005 ? "<$0.01" : `$${usd.toFixed(2)}`;
}

/** Null where there was no session. */
export function describeTotal({ usage, usageLeavesOut }: Total): string | null {
  const { usd, inputTokens, outputTokens } = usage ?? UNKNOWN_USAGE;
  const count = (tokens: number | null, what: string): string[] =>
    tokens === null ? [] : [`${tokens.toLocaleString("en")} tokens ${what}`];
  const tokens = [...count(inputTokens, "in"), ...count(outputTokens, "out")].join(", ");
  const sessions = pluralise(usageLeavesOut ?? 0, "session");
  if (usd === null) return usageLeavesOut ? [`not known for ${sessions}`, tokens].filter(Boolean).join("; ") : null;
  const money = dollars(usd) + (usageLeavesOut ? `, leaving out ${sessions} of unknown cost` : "");
  return [money, tokens].filter(Boolean).join("; ");
}

export function totalOfRows(rows: readonly Total[]): Total {
  return {
    usage: totalOf(rows.flatMap(({ usage }) => usage ?? [])).usage,
    usageLeavesOut: sumKnown(rows.map(({ usageLeavesOut }) => usageLeavesOut)),
  };
}
