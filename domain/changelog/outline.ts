/** A heading, a paragraph or a bullet, with all that stands under it. */
export interface Entry {
  /** Tells it from its siblings, and is the same in another version of the file. */
  readonly key: string;
  /** An entry stands under the nearest one before it that has a lower rank. */
  readonly rank: number;
  /** The blank lines before it. */
  gap: string;
  text: string;
  children: Entry[];
}

export interface Outline {
  readonly entries: Entry[];
  /** The blank lines at the end. */
  readonly tail: string;
}

const PROSE = 20;
const BULLET = 30;

const BLANK = /^[ \t\r]*\n$/;
const MARKED_HEADING = /^(#{1,6}|={1,6})[ \t]+(?=\S)/;
const RULE = /^([=~^*+#"'`-])\1{2,}[ \t\r]*\n$/;
const BULLET_MARK = /^([ \t]*)(?:[-*+o]|\d{1,3}[.)])[ \t]/;
const FENCE = /^[ \t]*(```|~~~)/;

export function isHeading({ rank }: Entry): boolean {
  return rank < PROSE;
}

export function isBullet({ rank }: Entry): boolean {
  return rank >= BULLET;
}

/**
 * Reads Markdown, reStructuredText, AsciiDoc or plain lines. The text ends with a line break, and nothing of it is lost.
 * `rules` collects the marks that underline headings, so that all versions of a file rank them alike.
 */
export function parseOutline(text: string, rules: string[]): Outline {
  const lines = text.match(/[^\n]*\n/g) ?? [];
  const root: Entry = { key: "", rank: 0, gap: "", text: "", children: [] };
  const open = [root];
  let gap = "";
  let fence: string | undefined;

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (!fence && BLANK.test(line)) {
      gap += line;
      continue;
    }
    const last = open.at(-1) ?? root;
    const start = fence ? undefined : startOfEntry(lines, at, rules, last, gap);
    const mark = start && start.length > 1 ? undefined : FENCE.exec(line)?.[1];
    fence = fence ? (mark === fence ? undefined : fence) : mark;

    if (start) {
      while ((open.at(-1) ?? root).rank >= start.rank) open.pop();
      const entry = { key: "", rank: start.rank, gap, text: lines.slice(at, at + start.length).join(""), children: [] };
      open.at(-1)?.children.push(entry);
      open.push(entry);
      at += start.length - 1;
    } else last.text += gap + line;
    gap = "";
  }
  return { entries: withKeys(root.children), tail: gap };
}

/** Undefined for a line that continues the last entry. */
function startOfEntry(
  lines: readonly string[],
  at: number,
  rules: string[],
  last: Entry,
  gap: string,
): { rank: number; length: number } | undefined {
  const [line = "", next = "", third = ""] = lines.slice(at, at + 3);
  const marked = MARKED_HEADING.exec(line)?.[1];
  if (marked) return { rank: marked.length, length: 1 };
  const indent = BULLET_MARK.exec(line)?.[1];
  if (indent !== undefined) return { rank: BULLET + indent.replaceAll("\t", "    ").length, length: 1 };

  const isFirst = last.rank === 0;
  if (FENCE.test(line) && !isFirst) return undefined;
  const isOverlined = RULE.test(line) && third === line && !BLANK.test(next);
  if (isOverlined || (/^\S/.test(line) && RULE.test(next) && !next.startsWith("```"))) {
    const rule = isOverlined ? line.slice(0, 2) : next.slice(0, 1);
    if (!rules.includes(rule)) rules.push(rule);
    return { rank: Math.min(rules.indexOf(rule) + 1, PROSE - 1), length: isOverlined ? 3 : 2 };
  }
  const continues = /^[ \t]/.test(line) ? !isHeading(last) : !isHeading(last) && gap === "";
  return continues ? undefined : { rank: PROSE, length: 1 };
}

function withKeys(entries: readonly Entry[]): Entry[] {
  const seen = new Map<string, number>();
  return entries.map((entry) => {
    // `## Unreleased` and `## [1.2] - unreleased` are one heading, and `- a` and `* a` one bullet.
    const words = isHeading(entry)
      ? entry.text.replace(/[[\]#*_:=~^"'`+-]/g, " ").replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase())
      : entry.text.replace(BULLET_MARK, "- ");
    const name =
      isHeading(entry) && /^.*unreleased.*\s*$/.test(words) ? "unreleased" : words.replace(/[ \t\r\n]+/g, " ").trim();
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return { ...entry, key: `${seen.get(name)} ${name}`, children: withKeys(entry.children) };
  });
}

export function renderEntries(entries: readonly Entry[]): string {
  return entries.map(({ gap, text, children }) => gap + text + renderEntries(children)).join("");
}
