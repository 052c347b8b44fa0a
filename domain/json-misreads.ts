import JSON5 from "json5";
import { oneLine } from "./text.ts";

/** Something in a typed JSON text that the parser would take for other than what was meant. */
interface Misread {
  readonly line: number;
  /** The cause and the fix. It quotes no value, since one may be a credential. */
  readonly problem: string;
}

// A comment, a string, a bare word, or a mark that bears on keys.
const TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\[\s\S]|[^"\\])*"|'(?:\\[\s\S]|[^'\\])*'|[^\s"'/{}[\]:,]+|[{}:]/g;
const ESCAPE_OR_LOST_BYTE = /\\(u[\dA-Fa-f]{4}|[\s\S])|\ufffd/gu;
/**
 * `\b` and `\f` are JSON's too, but whoever types one in a command means a word boundary or a folder. A backslash at
 * the end of a line continues it, as in a shell.
 */
const MEANT = /^(?:["'\\/nrt\r\n]|u.{4})$/;
const LONGEST_KEY = 60;

/** The first misread. The parser tells of none, and gives no positions. */
export function firstMisread(text: string): Misread | undefined {
  const lineAt = (offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;
  const openObjects: Map<string, number>[] = [];
  let previous = { token: "", index: 0 };
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.startsWith("/")) continue;
    for (const found of /^["']/.test(token) ? token.matchAll(ESCAPE_OR_LOST_BYTE) : []) {
      const problem = problemInString(found[1]);
      if (problem) return { line: lineAt(index + found.index), problem };
    }
    if (token === "{") openObjects.push(new Map());
    if (token === "}") openObjects.pop();
    const key = token === ":" ? keyIn(previous.token) : undefined;
    if (key !== undefined) {
      const first = openObjects.at(-1)?.get(key);
      if (first !== undefined) {
        const problem = `the key "${oneLine(key, LONGEST_KEY)}" is on line ${lineAt(first)} too, and only the last would count. Join the two, or delete one`;
        return { line: lineAt(previous.index), problem };
      }
      openObjects.at(-1)?.set(key, previous.index);
    }
    previous = { token, index };
  }
  return undefined;
}

/** One key has many spellings. Undefined where the token is none, which the parser then reports. */
function keyIn(token: string): string | undefined {
  try {
    return Object.keys(JSON5.parse(`{${token}:0}`))[0];
  } catch {
    return undefined;
  }
}

function problemInString(mark: string | undefined): string | undefined {
  if (mark === undefined) return "a string holds a byte that is not UTF-8. Save the file as UTF-8";
  if (MEANT.test(mark)) return undefined;
  const fix = `Write \\\\${mark} to keep the backslash`;
  if (/[bfv0]/.test(mark)) return `\\${mark} would become a control character. ${fix}`;
  return /[ux\d]/.test(mark)
    ? `\\${mark} would start a character's code. ${fix}`
    : `\\${mark} would lose its backslash. ${fix}`;
}
