import type { CommitId } from "../../domain/ids.ts";
import type { TrialMerge } from "../../domain/landed.ts";
import { REPORTS_FOLDER } from "../../domain/paths.ts";
import { git, gitIfAny, nulSeparated, tryGit } from "./git.ts";
import { readObjects } from "./objects.ts";

interface MergeInto {
  readonly into: CommitId;
  readonly work: CommitId;
}

/**
 * What each merge would do, reports aside, with a fixed number of processes. It touches no ref, index or working tree.
 * Empty where git cannot tell, as before 2.39.
 */
export async function trialMerges(root: string, merges: readonly MergeInto[]): Promise<TrialMerge[]> {
  if (merges.length === 0) return [];
  const args = ["merge-tree", "--stdin", "--name-only", "--no-messages", "--allow-unrelated-histories"];
  const input = merges.map(({ into, work }) => `${into} ${work}\n`).join("");
  const { exitCode, stdout } = await tryGit(root, args, { input, config: await plainDrivers(root) });
  if (exitCode !== 0) return [];

  // Each is 1 for a clean merge or 0, then the tree, then the conflicted paths.
  const results = stdout.split("\0\0").slice(0, merges.length).map(nulSeparated);
  const trees = merges.map(({ into }) => `${into}^{tree}`);
  const before = await readObjects(root, trees, 0);
  const pairs = results.map(([, tree], index) => `${before[index]?.id} ${tree}\n`);
  const diffs = await git(root, ["diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-renames"], {
    input: pairs.join(""),
  });
  // git repeats each pair on a line of its own, before its paths.
  const changed = `${diffs}\n`
    .split(/[0-9a-f]{40,64} [0-9a-f]{40,64}\n/)
    .slice(1)
    .map((paths) => paths.split("\0").slice(0, -1));
  if (changed.length !== merges.length) return [];

  const isWork = (path: string): boolean => !path.startsWith(`${REPORTS_FOLDER}/`);
  return results.map(([status, , ...paths], index) => ({
    // Some conflicts, such as one over a renamed folder, name no path.
    conflicted: status === "0" && paths.length === 0 ? ["."] : paths.filter(isWork),
    changed: (changed[index] ?? []).filter((path) => isWork(path) && !paths.includes(path)),
  }));
}

/** A merge driver of the person's, such as one that always keeps "ours", would make any work look as if it were there. */
async function plainDrivers(root: string): Promise<string[]> {
  const keys = await gitIfAny(root, ["config", "-z", "--name-only", "--get-regexp", "^merge\\..+\\.driver$"]);
  return nulSeparated(keys ?? "").map((key) => `${key}=git merge-file %A %O %B`);
}
