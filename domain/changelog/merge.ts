import { isDeepStrictEqual } from "node:util";
import type { Entry, Outline } from "./outline.ts";
import { isBullet, isHeading, parseOutline, renderEntries } from "./outline.ts";

const UNRELEASED = /unreleased|upcoming|in development|\b(?:next|dev|head|main|master)\b/i;
const PLACEHOLDER =
  /^[-*+_ \t]*(?:(?:nothing|none|no (?:\w+ )?changes|n\/a|tbd)(?: (?:yet|here|so far|changed yet))?)?[.*_]*\s*$/i;
const VERSION_HEADING = /^([#=]+[ \t]+)(?=.*\d\.\d).*unreleased.*/i;
const BYTE_ORDER_MARK = "\xef\xbb\xbf";

export const MARKER_LENGTH = 41;
const marker = (sign: string): string => `^[${sign}]{${MARKER_LENGTH}}[^\\n]*\\n`;
const CONFLICT = new RegExp(`${["<", "|", "="].map((sign) => `${marker(sign)}(.*?)`).join("")}${marker(">")}`, "gms");

/** A script or a binary file is no changelog, whatever its name. */
export function canBeChangelog(bytes: Buffer): boolean {
  return !bytes.includes(0) && bytes.toString("latin1", 0, 2) !== "#!";
}

/**
 * For a changelog whose layout `mergeChangelog` does not follow. Given git's merge in the diff3 style, it keeps both sides
 * of each conflict. Undefined where one of them did more than add lines.
 */
export function keepAdditions(conflicted: Buffer): Buffer | undefined {
  let isPlain = true;
  const text = conflicted.toString("latin1").replace(CONFLICT, (_, ours: string, base: string, theirs: string) => {
    isPlain &&= base === "" || PLACEHOLDER.test(base);
    return `\n${ours}`.includes(`\n${theirs}`) ? ours : ours + theirs;
  });
  return isPlain ? Buffer.from(text, "latin1") : undefined;
}

/**
 * Merges two versions of a changelog, so that each added entry stands once, under the heading that its author put it under.
 * Undefined where that would be a guess, as when both sides reword one entry.
 */
export function mergeChangelog(base: Buffer, ours: Buffer, theirs: Buffer): Buffer | undefined {
  const rules: string[] = [];
  const isCrlf =
    ![base, ours, theirs].some((bytes) => /(?<!\r)\n/.test(bytes.toString("latin1"))) && ours.includes("\r\n");
  const [was, mine, other] = [read(base, isCrlf, rules), read(ours, isCrlf, rules), read(theirs, isCrlf, rules)];
  const entries = mergeEntries(was.entries, mine.entries, other.entries, false);
  if (!entries) return undefined;

  const pick = <Key extends keyof Version>(key: Key): Version[Key] =>
    base.length > 0 && mine[key] === was[key] ? other[key] : mine[key];
  const text = (pick("mark") + renderEntries(entries) + pick("tail")).slice(0, pick("isUnended") ? -1 : undefined);
  return Buffer.from(isCrlf ? text.replaceAll("\n", "\r\n") : text, "latin1");
}

interface Version extends Outline {
  readonly mark: string;
  readonly isUnended: boolean;
}

/** Latin-1 gives each byte a character of its own, so any encoding comes out as it went in. */
function read(bytes: Buffer, isCrlf: boolean, rules: string[]): Version {
  const whole = bytes.toString("latin1");
  const mark = whole.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  const text = (isCrlf ? whole.replaceAll("\r\n", "\n") : whole).slice(mark.length);
  const isUnended = text !== "" && !text.endsWith("\n");
  return { ...parseOutline(isUnended ? `${text}\n` : text, rules), mark, isUnended };
}

function byKey(entries: readonly Entry[]): Map<string, Entry> {
  return new Map(entries.map((entry) => [entry.key, entry]));
}

/** Applies to our entries what their side did to the base's. */
function mergeEntries(
  base: readonly Entry[],
  ours: readonly Entry[],
  theirs: readonly Entry[],
  isUnreleased: boolean,
): Entry[] | undefined {
  const [was, mine, other] = [byKey(base), byKey(ours), byKey(theirs)];
  const keysIn = (entries: readonly Entry[], also: Map<string, Entry>): string[] =>
    entries.flatMap(({ key }) => (also.has(key) ? [key] : []));
  if (!isDeepStrictEqual(keysIn(base, other), keysIn(theirs, was))) return undefined;

  const addsAny = theirs.some(({ key }) => !was.has(key) && !mine.has(key));
  for (const removed of base.filter(({ key }) => !other.has(key))) {
    const kept = mine.get(removed.key);
    const clashes = kept ? !isSame(kept, removed) : addsAny && !PLACEHOLDER.test(removed.text);
    if (clashes) return undefined;
  }

  const merged = ours.filter(({ key }) => other.has(key) || !was.has(key)).map((entry) => ({ ...entry }));
  const placed = byKey(merged);
  for (const [index, entry] of theirs.entries()) {
    const [before, own] = [was.get(entry.key), placed.get(entry.key)];
    if (before && renderEntries([before]) === renderEntries([entry])) continue;
    const isOpen = isUnreleased || (!isBullet(entry) && UNRELEASED.test(entry.text));

    if (own) {
      const children = mergeEntries(before?.children ?? [], own.children, entry.children, isOpen);
      if (!children) return undefined;
      own.children = children;
      if (own.text === before?.text) own.text = entry.text;
      if (own.gap === before?.gap) own.gap = entry.gap;
    } else if (!before || !isSame(before, entry)) {
      // A release has taken the section away, so it is opened again for their entries alone.
      const children = before
        ? isOpen && !isBullet(entry) && mergeEntries(before.children, [], entry.children, true)
        : entry.children;
      if (!children || (before && children.length === 0)) return undefined;
      insert(
        merged,
        { ...entry, children, text: before ? entry.text.replace(VERSION_HEADING, "$1Unreleased") : entry.text },
        theirs.slice(0, index),
        theirs[index + 1],
        (key) => !was.has(key) && !other.has(key),
      );
    }
  }
  return merged;
}

function isSame(one: Entry, other: Entry): boolean {
  return one.text === other.text && renderEntries(one.children) === renderEntries(other.children);
}

/** Puts an entry where its author did, but after what our side has added at that place. */
function insert(
  merged: Entry[],
  entry: Entry,
  earlier: readonly Entry[],
  next: Entry | undefined,
  isOursAlone: (key: string) => boolean,
): void {
  const keys = new Set(earlier.map(({ key }) => key));
  let at = merged.findLastIndex(({ key }) => keys.has(key)) + 1;
  const leads = !isBullet(entry) && UNRELEASED.test(entry.text);
  const goesFirst = ({ key, rank }: Entry): boolean =>
    isOursAlone(key) && (rank > entry.rank || (rank === entry.rank && !leads));
  while (merged.slice(at, at + 1).some(goesFirst)) at++;

  // The first of a list is set off from its heading, and the others from each other.
  const [previous, following] = [merged[at - 1], merged[at]];
  const wasFirst = earlier.at(-1)?.rank !== entry.rank;
  const isFirst = previous?.rank !== entry.rank;
  if (wasFirst && !isFirst) entry.gap = next?.rank === entry.rank ? next.gap : isBullet(entry) ? "" : entry.gap;
  else if (!wasFirst && isFirst) entry.gap = earlier.find(({ rank }) => rank === entry.rank)?.gap ?? entry.gap;
  if (previous && isHeading(entry) && entry.gap === "" && previous.children[0]?.gap) entry.gap = "\n";
  if (following && isHeading(following) && following.gap === "" && at === 0 && isHeading(entry)) following.gap = "\n";
  merged.splice(at, 0, entry);
}
