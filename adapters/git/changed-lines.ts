import type { ChangedLine } from "../../domain/evidence/silencers.ts";
import type { CommitId } from "../../domain/ids.ts";
import { gitFailure, tryGit } from "./git.ts";

const LARGEST_PATCH_BYTES = 32 * 1024 ** 2;
const LONGEST_LINE = 2000;

/** The lines that the text files gain and lose between two commits, as far as the first 32 MiB of the patch. */
export async function readChangedLines(root: string, from: CommitId, to: CommitId): Promise<ChangedLine[]> {
  const args = ["diff-tree", "-p", "-M", "--unified=0", "--no-prefix", from, to];
  const result = await tryGit(root, args, { config: ["core.quotePath=false"], maxBytes: LARGEST_PATCH_BYTES });
  if (result.exitCode !== 0 && !result.isCutShort) throw gitFailure(args, result.stderr);

  const lines: ChangedLine[] = [];
  let [path, isInHunk, before, after] = ["", false, 0, 0];
  for (const line of result.stdout.split("\n")) {
    const [, old, now] = /^@@ -(\d+)\S* \+(\d+)/.exec(line) ?? [];
    if (old) [isInHunk, before, after] = [true, Number(old), Number(now)];
    else if (line.startsWith("diff ")) isInHunk = false;
    else if (!isInHunk) path = /^(?:---|\+\+\+) (?!\/dev\/null)([^\t]+)/.exec(line)?.[1] ?? path;
    else if (line.startsWith("+"))
      lines.push({ path, line: after++, text: line.slice(1, LONGEST_LINE), isAdded: true });
    else if (line.startsWith("-"))
      lines.push({ path, line: before++, text: line.slice(1, LONGEST_LINE), isAdded: false });
  }
  return lines;
}
