import { isHigh, type Level } from "./finding.ts";
import { KINDS, type Surface } from "./kinds.ts";
import { inTextOrder, type Match } from "./match.ts";

/** A match that counts where it was found. It holds the matched text, so it never leaves the scanner. */
export interface Hit extends Match {
  readonly rule: string;
  readonly level: Level;
  readonly fix: string;
  readonly line: number;
  readonly value: string;
}

/** The matches that count on this surface, in the text's order. */
export function hitsOf(text: string, matches: readonly Match[], surface: Surface): Hit[] {
  let line = 1;
  let lineEnd = text.indexOf("\n");
  return inTextOrder(matches).flatMap(({ kind, rule = kind, start, end }) => {
    for (; lineEnd >= 0 && lineEnd < start; line++) lineEnd = text.indexOf("\n", lineEnd + 1);
    const { [surface]: level, fix } = KINDS[kind];
    return level ? [{ kind, rule, start, end, level, fix, line, value: text.slice(start, end) }] : [];
  });
}

/** Drops a hit that lies inside one of the same rule, and a guess about something that a HIGH hit names exactly. */
export function withoutEchoes(hits: readonly Hit[]): Hit[] {
  const high = hits.filter(isHigh);
  const reach = new Map<string, number>();
  let next = 0;
  return hits.filter((hit) => {
    while ((high[next]?.end ?? Infinity) <= hit.start) next++;
    if (!isHigh(hit) && (high[next]?.start ?? Infinity) < hit.end) return false;
    if (hit.end <= (reach.get(hit.rule) ?? 0)) return false;
    reach.set(hit.rule, hit.end);
    return true;
  });
}

export function distinct<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}
