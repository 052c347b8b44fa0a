/** The whole lines that an edit replaced, and what it put there. Line ends are LF, since git may convert them. */
interface Hunk {
  readonly before: string;
  readonly after: string;
}

export function newlineOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

export function hunkBetween(before: string, after: string): Hunk {
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const most = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === fresh[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const middle = (lines: string[]): string => lines.slice(head, lines.length - tail).join("");
  return { before: middle(old), after: middle(fresh) };
}

/** The text with the edit taken back. Undefined unless its lines are there unchanged, exactly once. */
export function withoutHunk(text: string, { before, after }: Hunk): string | undefined {
  const raw = text.split(/(?<=\n)/);
  const [lines, wanted] = [linesOf(text), linesOf(after)];
  const starts = [...lines.keys()].filter((start) => wanted.every((line, index) => lines[start + index] === line));
  const [start] = starts;
  if (start === undefined || starts.length > 1) return undefined;
  const rest = raw.slice(start + wanted.length).join("");
  // A file's last line may have had no line end, and must not run into a line added since.
  const restored = rest && /[^\n]$/.test(before) ? `${before}\n` : before;
  return raw.slice(0, start).join("") + restored.replaceAll("\n", newlineOf(text)) + rest;
}

function linesOf(text: string): string[] {
  return text.replaceAll("\r\n", "\n").match(/[^\n]*\n|[^\n]+/g) ?? [];
}
