import type { CommitId } from "../../domain/ids.ts";
import type { RefUpdate } from "../../domain/push/update.ts";
import { type Finding, isHigh } from "../../domain/scan/finding.ts";
import { readCommits } from "../git/commits.ts";
import { git } from "../git/git.ts";
import { type CommitScanOptions, scanCommits } from "../scan/commits.ts";
import { scanText } from "../scan/text.ts";

/** Scans all that one ref brings to a remote: its name, a tag's message, and each commit that `history` lacks. */
export async function scanUpdate(
  root: string,
  { ref, to }: RefUpdate,
  history: readonly string[],
  options: CommitScanOptions,
): Promise<Finding[]> {
  const { tip, embargo } = options;
  const commits = await readCommits(root, [tip, "--not", ...history]);
  return [
    ...(await scanText(ref, "the ref's name", embargo)).filter(isHigh),
    ...(to && to !== tip ? await scanText(await tagMessage(root, to), "the tag's message", embargo) : []),
    ...(await scanCommits(root, commits, options)),
  ];
}

async function tagMessage(root: string, tag: CommitId): Promise<string> {
  return (await git(root, ["cat-file", "tag", tag])).split("\n\n").slice(1).join("\n\n");
}
