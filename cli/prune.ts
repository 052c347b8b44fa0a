import { type PrunedBranch, type PruneOptions, type PruneResult, prune } from "../app/prune/prune.ts";
import type { PruneCandidate } from "../app/prune/survey.ts";
import { Exit } from "../domain/exit.ts";
import { indented } from "../domain/text.ts";
import type { Outcome } from "./output.ts";

export async function run(options: PruneOptions): Promise<Outcome> {
  const { hasFailed, ...result } = await prune(options);
  return { json: result, text: describePruning(result), exit: hasFailed ? Exit.refused : Exit.done };
}

function describePruning({ dryRun, freedBytes, removed, kept, branches }: PruneResult): string {
  const candidateLine = ({ what, bytes, why }: PruneCandidate): string =>
    `${what} (${sizeOf(bytes)})${why ? `: ${why}` : ""}`;
  const branchLine = ({ branch, why }: PrunedBranch): string => `${branch} on origin${why ? `: ${why}` : ""}`;
  const going = [...removed.map(candidateLine), ...branches.filter(({ why }) => !why).map(branchLine)];
  const staying = [...kept.map(candidateLine), ...branches.filter(({ why }) => why).map(branchLine)];
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${title}\n${indented(lines.join("\n"))}`] : [];
  return [
    ...section(dryRun ? "Would remove" : "Removed", going),
    ...section("Kept", staying),
    going.length > 0 ? `${dryRun ? "That would free" : "Freed"} ${sizeOf(freedBytes)}.` : "There is nothing to remove.",
    dryRun && going.length > 0 ? "Next: run it again without --dry-run." : "Next: `abcd list` shows the hand-offs.",
  ].join("\n\n");
}

function sizeOf(bytes: number): string {
  if (bytes < 1e6) return `${Math.round(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
