export interface Field {
  /** Scalars stay text, since a 16-digit id or a commit such as 123e4567 is no number. */
  readonly value: unknown;
  readonly line: number;
}
export type Fields = ReadonlyMap<string, Field>;

/** The top of a record or a report, from its opening `---`, so that YAML's line numbers are the file's. */
export type Header = string;

const WORD = String.raw`[A-Za-z0-9](?:[\w.+-]|:(?=\w))*`;
const QUOTED = String.raw`"(?:[^"\\\p{Cc}]|\\["\\])*"`;
const ENTRY = `(?:${WORD}|"${WORD}")`;
const LINE = new RegExp(String.raw`^([a-z_]{1,40}): (?:(${WORD}|${QUOTED})|\[(${ENTRY}(?:, ${ENTRY})*|)\])$`, "u");

/**
 * Reads frontmatter in the form that programs write: a line a key, holding a word, a quoted string or an inline list.
 * Anything else gives undefined, and is the YAML library's to judge. The library is too slow for a whole ledger, or a list of reports.
 */
export function readCanonicalFields(header: Header): Fields | undefined {
  const [opening, ...lines] = header.slice(0, -1).split("\n");
  if (opening !== "---" || lines.length === 0) return undefined;
  const fields = new Map<string, Field>();
  for (const [index, line] of lines.entries()) {
    const [, key, scalar, list] = LINE.exec(line) ?? [];
    if (key === undefined || fields.has(key)) return undefined;
    const value = scalar ? valueIn(scalar) : list ? list.split(", ").map(valueIn) : [];
    fields.set(key, { value, line: index + 2 });
  }
  return fields;
}

function valueIn(scalar: string): string | null {
  if (scalar.startsWith('"')) return scalar.slice(1, -1).replace(/\\(["\\])/g, "$1");
  return /^(?:null|Null|NULL)$/.test(scalar) ? null : scalar;
}
