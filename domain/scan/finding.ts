import { shortId } from "../commit.ts";
import { Exit, type ExitCode } from "../exit.ts";
import { BUNDLE_PATH } from "../paths.ts";
import { oneLine } from "../text.ts";
import { inTextOrder, KINDS, type Level, type Match, type Surface } from "./match.ts";

/** Says where and why, and never what was matched. */
export interface Finding {
  readonly level: Level;
  readonly rule: string;
  readonly file: string;
  readonly line: number;
  readonly fix: string;
  /** What `scan.allow` needs to admit it. Absent where nothing can. */
  readonly fingerprint?: string;
  /** The commit to look in, for a message or for a line that is gone by the tip. */
  readonly commit?: string;
}

const MOST_LINES = 20;
const LONGEST_FILE_NAME = 200;

export function isHigh({ level }: { readonly level: Level }): boolean {
  return level === "high";
}

export function exitCodeFor(findings: readonly Finding[]): ExitCode {
  if (findings.some(isHigh)) return Exit.refused;
  return findings.length > 0 ? Exit.confirm : Exit.done;
}

/** A line each. HIGH ones come first, so that a long list never cuts off what blocks. */
export function describeFindings(findings: readonly Finding[]): string {
  const ordered = findings.toSorted((a, b) => Number(isHigh(b)) - Number(isHigh(a)));
  const lines = ordered.slice(0, MOST_LINES).map(describeFinding);
  if (findings.length > MOST_LINES) lines.push(`…and ${findings.length - MOST_LINES} more.`);
  return lines.join("\n");
}

function describeFinding({ level, rule, file, line, fix, fingerprint, commit }: Finding): string {
  const place = `${oneLine(file, LONGEST_FILE_NAME)}:${line}${commit ? ` in commit ${shortId(commit)}` : ""}`;
  const allowing = fingerprint ? ` For a test fixture, add "${fingerprint}" to scan.allow on the default branch.` : "";
  return `${level.toUpperCase()} ${rule} at ${place}: ${fix}${allowing}`;
}

const LOCK_FILE =
  /(?:^|\/)(?:[^/]+[.-]lock\.(?:json|ya?ml|hcl)|[^/]+\.lock(?:b|file)?|npm-shrinkwrap\.json|go(?:\.work)?\.sum|Package\.resolved)$/;

/** A file that a tool writes, full of digests and authors' addresses that nobody here can mend. */
export function isGenerated(path: string): boolean {
  return path === BUNDLE_PATH || LOCK_FILE.test(path);
}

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
