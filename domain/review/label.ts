// CodeRabbit's scale is critical, major, minor, trivial, so its "major" stands where others say "high".
const BLOCKING = /^(?:p[01]|critical|high|major|blocker)$/i;
const WORD = "(p[0-3]|critical|high|major|blocker|medium|moderate|low|minor|trivial|nit(?:pick)?)";
const RATED = `${WORD}(?:[ -](?:severity|priority))?`;
/** Quote marks, list markers, a heading's hashes, a check box and emoji. */
const MARGIN = /^(?:[\s>#+•\p{Extended_Pictographic}-]|\ufe0f|\*\s|\d{1,3}[.)]|\[[ x]\])*/u;
const EMOJI = String.raw`(?:\p{Extended_Pictographic}\ufe0f? ?)`;
const STRONG = String.raw`(?:\*\*|__)`;

const pattern = (source: string): RegExp => new RegExp(source, "iu");

/** Tried on a line without its margin. Each captures the severity. */
const LABELS = [
  // The bots' badges.
  `<img\\b[^>]{0,300}\\balt=["']${WORD}["']`,
  String.raw`!\[${WORD}(?: badge)?\]\(`,
  `_${EMOJI}${WORD}_`,
  // [P1] or [High], unless it is an index, a link, or what a sentence denies.
  String.raw`(?<![\p{L}\d)]|\b(?:no|any) (?:\[\w+\](?:,? or |,? and |, |/))*)\[${RATED}\](?!\()`,
  // Severity: High
  String.raw`\b(?:severity|priority)[*_"]{0,2} ?[:=][\s*_"\x60]{0,6}${EMOJI}?${WORD}(?![\p{L}\d]|-\p{L})`,
  // High:, High —, or a heading that says no more.
  String.raw`^[*_\x60]{0,3}${EMOJI}?${RATED}(?: (?:issues?|findings?))?[*_\x60]{0,3}(?: ?\([^)]{0,80}\))?(?:\s*(?:[:—–]|$)|\s+--?\s)`,
  // **High**, first on its line, or after a dash or a file's line.
  String.raw`(?:^|[—–] ?| - |:\d+\x60?:? )${STRONG}${EMOJI}?${RATED}[:.]?${STRONG}(?!-\p{L})`,
].map((source) => new RegExp(source, "giu"));
/** Inline code that would read as a label. Inside a sentence it is a quotation. */
const LABEL_LIKE = /(?:severity|priority)\W{0,3}[:=]|\[[a-z]+\]/i;
const CELL = pattern(String.raw`^[\s*_\x60[]*${EMOJI}?${RATED}[\s*_\x60\]]*$`);
const NOT_A_SEVERITY = /confidence|effort|complexity|likelihood/i;

export interface Label {
  readonly isBlocking: boolean;
  /** What the line says besides. */
  readonly rest: string;
}

/** Of several labels on one line, one that blocks wins. */
export function labelIn(line: string): Label | undefined {
  const text = withoutQuotedLabels(line.replace(MARGIN, "").trimEnd());
  const matches = LABELS.flatMap((label) => [...text.matchAll(label)]);
  const match = matches.find(([, severity = ""]) => BLOCKING.test(severity)) ?? matches[0];
  return match && labelOf(match[1], text.replace(match[0], ""));
}

function withoutQuotedLabels(text: string): string {
  return text.replace(/`[^`]*`/g, (code, start: number) =>
    start > 0 && start + code.length < text.length && LABEL_LIKE.test(code) ? "code" : code,
  );
}

/** A table's row. Where a column is headed Severity, no other column is read. */
export function labelInRow(cells: readonly string[], headings: readonly string[]): Label | undefined {
  const named = headings.findIndex((heading) => /severity|priority/i.test(heading));
  const isRated = (column: number): boolean =>
    named === -1 ? !NOT_A_SEVERITY.test(headings[column] ?? cells[column - 1] ?? "") : column === named;
  const column = cells.findIndex((cell, index) => isRated(index) && CELL.test(cell));
  if (column === -1) return undefined;
  return labelOf(CELL.exec(cells[column] ?? "")?.[1], cells.toSpliced(column, 1).join(" "));
}

function labelOf(severity: string | undefined, rest: string): Label {
  return { isBlocking: BLOCKING.test(severity ?? ""), rest };
}
