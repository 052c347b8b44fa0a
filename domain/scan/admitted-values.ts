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
  // Padding at the end of an encoded key is no equals sign.
  return lines.flatMap((line) =>
    partsOfValue(/^[\w/+]+={1,2}$/.test(line) && /[a-z]/.test(line) ? line : line.replace(NAME, "")),
  );
}

export function withoutValues(text: string, values: Iterable<string>): string {
  const matches: Match[] = [];
  for (const value of new Set(values)) {
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + 1))
      matches.push({ kind: "variable-value", start, end: start + value.length });
  }
  return replaceMatches(text, matches, () => "[removed: admitted-value]");
}
