import type { CommitId } from "../../domain/ids.ts";
import type { TrialMerge } from "../../domain/landed.ts";
import { changesNothing } from "../../domain/landed.ts";
import { REPORTS_FOLDER } from "../../domain/paths.ts";
import type { Versions } from "./changelogs.ts";
import { changelogsAt, mergeChangelogs } from "./changelogs.ts";
import { git, gitIfAny, nulSeparated, tryGit } from "./git.ts";
import { readObjects } from "./objects.ts";

interface MergeInto {
  readonly into: CommitId;
  readonly work: CommitId;
  /** Where the work began. */
  readonly fork: CommitId;
}

/**
 * What each merge would do, reports aside, with a fixed number of processes. It touches no ref, index or working tree.
 * Empty where git cannot tell, as before 2.39.
 */
export async function trialMerges(root: string, base: CommitId, merges: readonly MergeInto[]): Promise<TrialMerge[]> {
  if (merges.length === 0) return [];
  const args = ["merge-tree", "--stdin", "--name-only", "--no-messages", "--allow-unrelated-histories"];
  const input = merges.map(({ into, work }) => `${into} ${work}\n`).join("");
  const { exitCode, stdout } = await tryGit(root, args, {
    input,
    config: [...(await plainDrivers(root)), "merge.directoryRenames=false"],
  });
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
  const trials = results.map(([status, , ...paths], index) => ({
    // Some conflicts, such as one over a renamed folder, name no path.
    conflicted: status === "0" && paths.length === 0 ? ["."] : paths.filter(isWork),
    changed: (changed[index] ?? []).filter((path) => isWork(path) && !paths.includes(path)),
  }));
  return withoutHeldEntries(root, base, merges, trials);
}

/** A changelog holds the work when it has the work's entries, whatever others stand beside them. */
async function withoutHeldEntries(
  root: string,
  base: CommitId,
  merges: readonly MergeInto[],
  trials: readonly TrialMerge[],
): Promise<TrialMerge[]> {
  if (trials.every(changesNothing)) return [...trials];
  const isChangelog = await changelogsAt(root, base);
  const doubtful = merges.flatMap(({ into, work, fork }, index) => {
    const paths = [...(trials[index]?.conflicted ?? []), ...(trials[index]?.changed ?? [])];
    const versionsOf = (path: string): Versions => [`${fork}:${path}`, `${into}:${path}`, `${work}:${path}`];
    return paths.every(isChangelog) ? paths.map((path) => ({ index, path, versions: versionsOf(path) })) : [];
  });
  const results = await mergeChangelogs(
    root,
    doubtful.map(({ versions }) => versions),
  );
  const held = new Set(
    doubtful.flatMap(({ index, path }, at) =>
      results[at] && hasSameLines(results[at].merged, results[at].ours) ? [`${index} ${path}`] : [],
    ),
  );
  return trials.map(({ conflicted, changed }, index) => {
    const isLacking = (path: string): boolean => !held.has(`${index} ${path}`);
    return { conflicted: conflicted.filter(isLacking), changed: changed.filter(isLacking) };
  });
}

function hasSameLines(one: Buffer, other: Buffer): boolean {
  const linesOf = (bytes: Buffer): string => bytes.toString("latin1").replace(/\n\s*\n/g, "\n");
  return linesOf(one) === linesOf(other);
}

/** A merge driver of the person's, such as one that always keeps "ours", would make any work look as if it were there. */
async function plainDrivers(root: string): Promise<string[]> {
  const keys = await gitIfAny(root, ["config", "-z", "--name-only", "--get-regexp", "^merge\\..+\\.driver$"]);
  return nulSeparated(keys ?? "").map((key) => `${key}=git merge-file %A %O %B`);
}
