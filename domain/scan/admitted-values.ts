import { type Match, replaceMatches } from "./match.ts";

const SHORTEST_SECRET = 6;

/** A setting's name, in a .env, INI, TOML, YAML or JSON file. A URL's scheme is none. */
const NAME = /^[\s#{-]*(?:export\s+)?["']?[\w.\-/ ]{1,100}?["']?\s*(?:=|:(?=[\s"']|$))\s*/;
const SEPARATORS = /[\s"'`:@/,;=&?<>()[\]{}]+/;

/** A value, and each part of it that a program might print alone, such as the password in a URL. */
export function partsOfValue(value: string): string[] {
  const quoted = [...value.matchAll(/(["'`])((?:\\.|[^\\])*?)\1/g)].map(([, , inner = ""]) => inner);
  const wholes = [value, value.replace(/\s+#.*/, ""), ...value.split("\n"), ...quoted];
  const password = /:\/\/[^:/\s]*:(\S+)@/.exec(value)?.[1] ?? "";
  const parts = [...wholes, password, ...value.split(SEPARATORS)].map((part) => part.trim());
  const spellings = parts.flatMap((part) => [
    part,
    part.replace(/\\(.)/g, "$1"),
    new URLSearchParams(`=${part}`).get("") ?? "",
  ]);
  return spellings.filter((part) => part.length >= SHORTEST_SECRET);
}

/** The values in a file of any format: each line, less the name of its setting. A comment that sets nothing has none. */
export function valuesInFile(text: string): string[] {
  const lines = text.split(/\r\n?|\n/).filter((line) => NAME.test(line) || !/^\s*# /.test(line));
  // What looks like a name may be the start of a secret, so the whole line counts too.
  return lines
    .flatMap((line) => [line.trim(), ...partsOfValue(line.replace(NAME, ""))])
    .filter((value) => value.length >= SHORTEST_SECRET);
}

/** `labels` gives what stands for a value that has a name of its own. */
export function withoutValues(text: string, values: Iterable<string>, labels?: ReadonlyMap<string, string>): string {
  const matches: Match[] = [];
  const add = (start: number, end: number): number => matches.push({ kind: "variable-value", start, end });
  const cuts = [...text.matchAll(/\.{3}|…/g)].map(({ index, 0: dots }) => [index, index + dots.length] as const);
  for (const value of new Set(values)) {
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + 1))
      add(start, start + value.length);
    // A test runner shows a long value by its two ends.
    for (const [before, after] of cuts) {
      const start = text.lastIndexOf(value.slice(0, SHORTEST_SECRET), before - SHORTEST_SECRET);
      if (start >= 0 && value.startsWith(text.slice(start, before))) add(start, before);
      const end = text.indexOf(value.slice(-SHORTEST_SECRET), after) + SHORTEST_SECRET;
      if (end > after && value.endsWith(text.slice(after, end))) add(after, end);
    }
  }
  return replaceMatches(
    text,
    matches,
    ({ start, end }) => labels?.get(text.slice(start, end)) ?? "[removed: admitted-value]",
  );
}
