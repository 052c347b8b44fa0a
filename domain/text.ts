import ms from "ms";

// Control characters other than tab and newline, and the marks that reorder text on screen.
const ACTS_ON_A_TERMINAL = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text that a terminal shows and does not obey. */
export function inert(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(ACTS_ON_A_TERMINAL, "\ufffd");
}

/** JSON that a terminal does not obey, with the same value. `JSON.stringify` escapes only the first 32 controls. */
export function inertJson(value: unknown): string {
  const escaped = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value ?? null, null, 2).replace(ACTS_ON_A_TERMINAL, escaped);
}

const INVISIBLE = /[^\P{Cc}\t\n]|[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;

export function withoutInvisibles(text: string): string {
  return text.replace(INVISIBLE, "");
}

export function oneLine(text: string, maxCharacters: number): string {
  const line = inert(text.replace(/\s+/g, " ").trim());
  const isShort = line.length <= maxCharacters || [...line].length <= maxCharacters;
  return isShort ? line : `${[...line].slice(0, maxCharacters - 1).join("")}…`;
}

/** One line that Markdown shows as it is. Temporal's Web UI prints a backslash before any other mark, and sets 1/2 as a fraction. */
export function markdownText(text: string): string {
  return inert(text)
    .replace(/\s+/g, " ")
    .replace(/[\\`*_{}[\]()#+\-.!:|&<>~^$]/g, "\\$&")
    .replace(/(?<=\d)\/(?=\d)/g, "&#47;");
}

/** A Markdown list of the facts that have a value. */
export function markdownFacts(facts: Readonly<Record<string, string | null | undefined>>): string {
  return Object.entries(facts)
    .flatMap(([label, text]) => (text ? [`- **${label}:** ${markdownText(text)}`] : []))
    .join("\n");
}

/** A Markdown code block that no text inside it can close. */
export function fenced(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}text\n${inert(text).trimEnd()}\n${fence}`;
}

/** The parts that have any text, with a blank line between them. */
export function paragraphs(parts: readonly (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export function indented(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}

/** One word of a POSIX shell command. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function pluralise(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A time as the record formats write it: UTC, in whole seconds. */
export function utcSeconds(time: Date): string {
  return time.toISOString().replace(/\.\d+Z$/, "Z");
}

export function formatDuration(durationMs: number): string {
  return ms(durationMs, { long: true });
}

export function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** Rows with each column but the last padded to its widest cell. A last cell of several lines keeps to its column. */
export function columns(rows: readonly (readonly string[])[], leastWidths: readonly number[] = []): string[] {
  const widths = (rows[0] ?? [])
    .slice(0, -1)
    .map((_, column) =>
      rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), leastWidths[column] ?? 0),
    );
  return rows.map((row) => {
    const start = widths.map((width, column) => `${row[column]?.padEnd(width)}  `).join("");
    return (start + row.at(-1)?.replaceAll("\n", "\n".padEnd(start.length + 1))).trimEnd();
  });
}

const MOST_NAMES = 20;
const LONGEST_NAME = 200;

export function listSome(names: readonly string[]): string {
  const rest = names.length - MOST_NAMES;
  const shown = names.slice(0, MOST_NAMES).map((name) => oneLine(name, LONGEST_NAME));
  return [...shown, ...(rest > 0 ? [`and ${rest} more`] : [])].join(", ");
}
