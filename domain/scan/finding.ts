import { shortId } from "../commit.ts";
import { Exit, type ExitCode } from "../exit.ts";
import { oneLine } from "../text.ts";

export type Level = "high" | "medium";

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
