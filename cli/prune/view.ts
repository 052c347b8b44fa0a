import { indented } from "../../domain/text.ts";
import type { Heap } from "./survey.ts";

export interface BranchFate {
  readonly branch: string;
  /** Why it stays; null for one that goes. */
  readonly why: string | null;
}

/** The public shape of `prune`. */
export interface Pruning {
  readonly dryRun: boolean;
  readonly freedBytes: number;
  readonly removed: readonly Heap[];
  readonly kept: readonly Heap[];
  readonly branches: readonly BranchFate[];
}

export function describePruning({ dryRun, freedBytes, removed, kept, branches }: Pruning): string {
  const heapLine = ({ what, bytes, why }: Heap): string => `${what} (${sizeOf(bytes)})${why ? `: ${why}` : ""}`;
  const branchLine = ({ branch, why }: BranchFate): string => `${branch} on origin${why ? `: ${why}` : ""}`;
  const going = [...removed.map(heapLine), ...branches.filter(({ why }) => !why).map(branchLine)];
  const staying = [...kept.map(heapLine), ...branches.filter(({ why }) => why).map(branchLine)];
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
