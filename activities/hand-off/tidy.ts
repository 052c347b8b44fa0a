import { readCommits, revList } from "../../adapters/git/commits.ts";
import { treeWithFilesOf } from "../../adapters/git/edit-tree.ts";
import { changedPaths, forkPoint, isAncestor, treeOf } from "../../adapters/git/history.ts";
import { applyChange } from "../../adapters/git/merge.ts";
import { requireIdentity } from "../../adapters/git/own-commits.ts";
import type { Replayer } from "../../adapters/git/replay.ts";
import { remake, replayCommits } from "../../adapters/git/replay.ts";
import { changesMade, MAX_COMMITS, requireWithinLimits } from "../../domain/collect.ts";
import type { Commit } from "../../domain/commit.ts";
import { shortId, squashedMessage } from "../../domain/commit.ts";
import { noteOnFlattening } from "../../domain/hand-off/notes.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { reportPath } from "../../domain/paths.ts";
import { ifRefused, refusal } from "../../domain/refusal.ts";

export interface UntidyBranch {
  readonly item: ItemId;
  /** The default branch today, and wherever else it has been. */
  readonly base: CommitId;
  readonly earlierBases: readonly CommitId[];
  /** Any merge is flattened, whatever it brings. */
  readonly salvage?: boolean;
}

export interface TidyWork {
  /** A straight line of commits, oldest first, none of them empty or with the report. */
  readonly work: readonly Commit[];
  /** The session's own commits that they stand for. */
  readonly originals: readonly Commit[];
  readonly notes: readonly string[];
  /** Several of those have been made one. */
  readonly isFlattened?: boolean;
}

/** The line so far: the commits after `fork`, up to `head`. */
interface Line {
  readonly fork: CommitId;
  readonly head: CommitId;
}

/** Makes what a maintainer would of a branch's first parents, oldest first. A commit that needs no change keeps its id. */
export async function tidyWork(root: string, branch: UntidyBranch, commits: readonly Commit[]): Promise<TidyWork> {
  const { item, base } = branch;
  const made = changesMade(commits, item);
  const isStraight = ({ parents, paths }: Commit, index: number): boolean =>
    parents.length === 1 &&
    !paths.includes(reportPath(item)) &&
    parents[0] === (made[index - 1]?.id ?? commits[0]?.parents[0]);
  if (made.every(isStraight)) return { work: made, originals: made, notes: [] };

  const fork = commits[0]?.parents[0];
  if (!fork) throw refusal("unrelated-history", { item });
  const replayer = { root, base, committer: await requireIdentity(root, "committer") };
  const [originals, notes]: [Commit[], string[]] = [[], []];
  let line: Line = { fork, head: fork };
  for (const commit of made) {
    if (commit.parents.length > 1) {
      const next = await takeMerge(replayer, branch, line, commit, originals);
      line = next;
      if (next.isFlattened) notes.splice(0, 1, noteOnFlattening(shortId(commit.id)));
      continue;
    }
    originals.push(commit);
    const tree = await treeWithFilesOf(root, commit.tree, line.fork, [reportPath(item)]);
    const isAsItWas = commit.parents[0] === line.head && tree === commit.tree;
    line = { ...line, head: isAsItWas ? commit.id : await remake(replayer, commit.id, tree, [line.head]) };
  }
  return { work: await commitsOf(root, line), originals, notes, isFlattened: notes.length > 0 };
}

function commitsOf(root: string, { fork, head }: Line): Promise<Commit[]> {
  return readCommits(root, [head, `^${fork}`]);
}

/**
 * A merge of the default branch becomes a rebase, where that gives the same files. Otherwise all up to it becomes one commit.
 * What the merge brings from another branch joins `originals`.
 */
async function takeMerge(
  replayer: Replayer,
  { item, base, earlierBases, salvage }: UntidyBranch,
  line: Line,
  merge: Commit,
  originals: Commit[],
): Promise<Line & { isFlattened?: true }> {
  const { root } = replayer;
  const [ours = line.head, ...others] = merge.parents;
  const [theirs = base] = others;
  const isOfDefault =
    others.length === 1 &&
    (await revList(root, ["--max-count=1", theirs, "--not", base, ...earlierBases])).length === 0;
  const fork = isOfDefault ? theirs : await newestFork(root, base, line.fork, others);
  const tree = await treeWithFilesOf(root, merge.tree, fork, [reportPath(item)]);

  const rebased =
    isOfDefault &&
    (await replayCommits(replayer, fork, await commitsOf(root, line)).catch(ifRefused("git-cannot-merge")));
  if (rebased && !rebased.conflict && (await treeOf(root, rebased.head)) === tree) return { fork, head: rebased.head };
  if (!salvage && !(isOfDefault && (await onlyResolves(replayer, item, merge, line.head, theirs))))
    throw refusal("merge-in-work", { item, commit: shortId(merge.id) });

  const brought = await readCommits(root, [
    `--max-count=${MAX_COMMITS + 1}`,
    ...others,
    "--not",
    ours,
    base,
    ...earlierBases,
  ]);
  requireWithinLimits([...originals, ...brought], item);
  originals.push(...changesMade(brought, item).filter(({ parents }) => parents.length < 2));
  if (tree === (await treeOf(root, fork))) return { fork, head: fork };
  const [first = merge] = originals;
  const message =
    originals.length > 0
      ? squashedMessage(originals.map(({ message: text }) => ({ message: text, author: first.author })))
      : `Work on ${item}\n\nAssisted-by: abcd:dev\n`;
  return { fork, head: await remake(replayer, first.id, tree, [fork], message), isFlattened: true };
}

/** The branches that were merged may be built on a later commit of the default branch. */
async function newestFork(
  root: string,
  base: CommitId,
  fork: CommitId,
  merged: readonly CommitId[],
): Promise<CommitId> {
  let newest = fork;
  for (const tip of merged) {
    const theirs = await forkPoint(root, base, tip);
    if ((await isAncestor(root, theirs, tip)) && !(await isAncestor(root, theirs, newest))) newest = theirs;
  }
  return newest;
}

/** Whether the merge differs from git's own only in the files that conflicted. */
async function onlyResolves(
  replayer: Replayer,
  item: ItemId,
  merge: Commit,
  ours: CommitId,
  theirs: CommitId,
): Promise<boolean> {
  const { root } = replayer;
  const own = await applyChange(replayer, ours, await forkPoint(root, ours, theirs), theirs).catch(
    ifRefused("git-cannot-merge"),
  );
  if (!own) return false;
  const expected = [...own.conflicts, ...own.resolved, reportPath(item)];
  return (await changedPaths(root, own.tree, merge.tree)).every((path) => expected.includes(path));
}
