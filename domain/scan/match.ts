/** A stretch of a text that a rule objects to. */
export interface Match {
  readonly kind: Kind;
  /** The name that a finding shows, where it is not the kind's own. */
  readonly rule?: string;
  readonly start: number;
  readonly end: number;
}

/**
 * The stretches that `pattern` matches and `counts` accepts, less a first group named `lead`.
 * To keep a scan linear, a pattern either bounds its repeats or has a lookbehind that lets each run start only once.
 */
export function matchesOf(
  text: string,
  kind: Kind,
  pattern: RegExp,
  counts: (found: RegExpExecArray) => boolean = () => true,
): Match[] {
  const matches: Match[] = [];
  for (const found of text.matchAll(pattern)) {
    const start = found.index + (found.groups?.lead?.length ?? 0);
    if (counts(found)) matches.push({ kind, start, end: found.index + found[0].length });
  }
  return matches;
}

export function inTextOrder<Item extends Match>(matches: readonly Item[]): Item[] {
  return matches.toSorted((a, b) => a.start - b.start || b.end - a.end);
}

/** Matches that overlap are replaced as one, so that no part of either is left. */
export function replaceMatches<Item extends Match>(
  text: string,
  matches: readonly Item[],
  replacement: (match: Item) => string,
): string {
  let result = "";
  let done = 0;
  for (const match of inTextOrder(matches)) {
    if (match.start >= done) result += text.slice(done, match.start) + replacement(match);
    done = Math.max(done, match.end);
  }
  return result + text.slice(done);
}

/** Text that abcd sends or publishes, or a file in a commit, where ordinary code must get through. */
export type Surface = "text" | "file";

type Weight = Readonly<Partial<Record<Surface, Level>>> & { readonly fix: string };

const HOME_FIX = "Write the path from ~, or from the repository's root.";
const EMBARGO_FIX = "Remove it: it may name a security advisory that this repository has not published.";
const PERSONAL_FIX = "Remove it, unless its owner wants it public.";

const table = {
  secret: { text: "high", file: "high", fix: "Remove the secret, and revoke it if it is real." },
  "variable-value": { text: "high", fix: "It is the value of a secret variable here. Name the variable instead." },
  "url-password": { text: "high", file: "medium", fix: "Take the password out of the URL, or write <password>." },
  "session-link": { text: "high", file: "medium", fix: "Remove the link to the session." },
  "tool-footer": { text: "high", fix: "Remove the tool's footer line." },
  "own-home": { text: "high", file: "high", fix: HOME_FIX },
  "home-path": { text: "high", fix: HOME_FIX },
  embargo: { text: "high", file: "high", fix: EMBARGO_FIX },
  "unpublished-advisory": { text: "high", fix: EMBARGO_FIX },
  "secret-like": { text: "medium", file: "medium", fix: "If the value is real, remove it and name a variable." },
  email: { text: "medium", file: "medium", fix: PERSONAL_FIX },
  "personal-data": { text: "medium", file: "medium", fix: PERSONAL_FIX },
} as const satisfies Record<string, Weight>;

type Kind = keyof typeof table;

/** How much each kind of match weighs on each surface. Where it has no level, it passes. */
export const KINDS: Readonly<Record<Kind, Weight>> = table;

export type Level = "high" | "medium";
