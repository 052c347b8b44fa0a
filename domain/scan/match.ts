import type { Kind } from "./kinds.ts";

/** A stretch of a text that a rule objects to. */
export interface Match {
  readonly kind: Kind;
  /** The name that a finding shows, where it is not the kind's own. */
  readonly rule?: string;
  readonly start: number;
  readonly end: number;
}

/**
 * The stretches that `pattern` matches and `counts` accepts, less a first group named `lead`.
 * To keep a scan linear, a pattern either bounds its repeats or has a lookbehind that lets each run start only once.
 */
export function matchesOf(
  text: string,
  kind: Kind,
  pattern: RegExp,
  counts: (found: RegExpExecArray) => boolean = () => true,
): Match[] {
  const matches: Match[] = [];
  for (const found of text.matchAll(pattern)) {
    const start = found.index + (found.groups?.lead?.length ?? 0);
    if (counts(found)) matches.push({ kind, start, end: found.index + found[0].length });
  }
  return matches;
}

export function inTextOrder<Item extends Match>(matches: readonly Item[]): Item[] {
  return matches.toSorted((a, b) => a.start - b.start || b.end - a.end);
}

/** Matches that overlap are replaced as one, so that no part of either is left. */
export function replaceMatches<Item extends Match>(
  text: string,
  matches: readonly Item[],
  replacement: (match: Item) => string,
): string {
  let result = "";
  let done = 0;
  for (const match of inTextOrder(matches)) {
    if (match.start >= done) result += text.slice(done, match.start) + replacement(match);
    done = Math.max(done, match.end);
  }
  return result + text.slice(done);
}
