import type { Commit, Identity } from "../../domain/commit.ts";
import { signedOff, squashedMessage, subjectOf } from "../../domain/commit.ts";
import type { CommitId } from "../../domain/ids.ts";
import { readCommits } from "./commits.ts";
import { isAncestor, mergeBase, treeOf } from "./history.ts";
import type { MergeRules } from "./merge.ts";
import { applyChange } from "./merge.ts";
import { readObjects, writeCommit } from "./objects.ts";

/** Who makes the new commits, and by which rules. */
export interface Replayer extends MergeRules {
  readonly committer: Identity;
}

export interface Replayed {
  /** The last commit that was made. */
  readonly head: CommitId;
  /** Each commit that is on `head`, by the id that it had. */
  readonly copies: ReadonlyMap<CommitId, CommitId>;
  /** The merge that was made to bring a branch in. */
  readonly merge?: CommitId;
  /** What could not be put on `head`: the commits from the one that conflicts, and where it does. */
  readonly conflict?: { readonly commits: readonly Commit[]; readonly paths: readonly string[] };
}

const LARGEST_COMMIT_BYTES = 64 * 1024 ** 2;

/**
 * Puts commits on top of another, with their authors and messages as they are. One whose change is there already is left out.
 * The same inputs always give the same ids. `fork`, where they left `onto`, spares a call.
 */
export async function replayCommits(
  replayer: Replayer,
  onto: CommitId,
  commits: readonly Commit[],
  fork?: CommitId,
): Promise<Replayed> {
  const copies = new Map<CommitId, CommitId>();
  let head = onto;
  for (const [index, commit] of commits.entries()) {
    const [parent = onto] = commit.parents;
    if (parent === head) head = commit.id;
    else {
      const { tree, conflicts } = await applyChange(replayer, head, parent, commit.id, index === 0 && parent === fork);
      if (conflicts.length > 0) return { head, copies, conflict: { commits: commits.slice(index), paths: conflicts } };
      if (tree === (await treeOf(replayer.root, head))) continue;
      head = await remake(replayer, commit.id, tree, [head]);
    }
    copies.set(commit.id, head);
  }
  return { head, copies };
}

/**
 * Puts a branch on top of a commit, one commit at a time. A branch that holds a merge, or that applies only as a whole, is
 * merged instead, which keeps its commits too. What is below `floor` is left behind, so such a branch becomes one commit.
 */
export async function replayBranch(
  replayer: Replayer,
  onto: CommitId,
  tip: CommitId,
  floor?: CommitId,
): Promise<Replayed> {
  const { root, base } = replayer;
  const left = floor && !(await isAncestor(root, floor, onto)) ? floor : undefined;
  const [commits, fork] = await Promise.all([
    readCommits(root, [tip, "--not", onto, base, ...(left ? [left] : [])]),
    mergeBase(root, onto, tip),
  ]);
  const unchanged = new Map(commits.map(({ id }) => [id, id]));
  if (commits.length === 0) return { head: onto, copies: unchanged };
  if (!left && fork === onto) return { head: tip, copies: unchanged };

  const isLinear = commits.every(({ parents }) => parents.length === 1);
  const replayed = isLinear ? await replayCommits(replayer, onto, commits, fork) : undefined;
  if (replayed && !replayed.conflict) return replayed;

  const { tree, conflicts } = await applyChange(replayer, onto, left ?? fork ?? onto, tip);
  if (conflicts.length > 0)
    return replayed ?? { head: onto, copies: new Map(), conflict: { commits, paths: conflicts } };
  if (left) {
    const head = await remake(replayer, commits[0]?.id ?? tip, tree, [onto], squashedMessage(commits));
    return { head, merge: head, copies: new Map() };
  }
  const message = `Merge "${subjectOf(commits[0]?.message ?? "")}"\n\nAssisted-by: abcd:dev\n`;
  const merge = await remake(replayer, tip, tree, [onto, tip], message);
  return { head: merge, merge, copies: unchanged };
}

/** Remakes a chain of commits from the first that `change` gives a new message or author, with the same trees. */
export async function rewriteCommits(
  maker: Pick<Replayer, "root" | "committer">,
  commits: readonly Commit[],
  change: (commit: Commit) => { message: string; author?: Identity } | undefined,
): Promise<Map<CommitId, CommitId>> {
  const copies = new Map<CommitId, CommitId>();
  for (const commit of commits) {
    const changed = change(commit);
    if (!changed && !commit.parents.some((parent) => copies.has(parent))) continue;
    const parents = commit.parents.map((parent) => copies.get(parent) ?? parent);
    copies.set(commit.id, await remake(maker, commit.id, commit.tree, parents, changed?.message, changed?.author));
  }
  return copies;
}

/** Adds the committer's sign-off to each commit that `published` lack, and gives the new head. */
export async function signOff(
  maker: Pick<Replayer, "root" | "committer">,
  head: CommitId,
  published: readonly CommitId[],
): Promise<CommitId> {
  const copies = await rewriteCommits(maker, await readCommits(maker.root, [head, "--not", ...published]), (commit) => {
    const message = signedOff(commit.message, maker.committer);
    return message ? { message } : undefined;
  });
  return copies.get(head) ?? head;
}

/** A commit like `original`, on other parents. It is written byte for byte, so no setting or encoding changes its author or message. */
export async function remake(
  { root, committer }: Pick<Replayer, "root" | "committer">,
  original: CommitId,
  tree: string,
  parents: readonly CommitId[],
  message?: string,
  author?: Identity,
): Promise<CommitId> {
  const objects = await readObjects(root, [original, ...parents], LARGEST_COMMIT_BYTES);
  const [raw = "", ...below] = objects.map((object) => object?.bytes?.toString("latin1") ?? "");
  const [head = ""] = raw.split("\n\n", 1);
  const kept = (name: string): string[] => head.split("\n").filter((line) => line.startsWith(`${name} `));
  const asBytes = (text: string): string => Buffer.from(text).toString("latin1");
  // Not the time of day, so that building a stack again gives the commits that were checked, or pushed.
  const seconds = Math.max(
    ...[raw, ...below].map((text) => Number(/^committer .*> (\d{1,11}) /m.exec(text)?.[1] ?? 0)),
  );

  const headers = [
    `tree ${tree}`,
    ...parents.map((parent) => `parent ${parent}`),
    ...kept("author").map((line) =>
      author ? asBytes(`author ${author.name} <${author.email}>`) + line.slice(line.lastIndexOf(">") + 1) : line,
    ),
    asBytes(`committer ${committer.name} <${committer.email}> ${seconds} +0000`),
    ...(message === undefined ? kept("encoding") : []),
  ];
  return writeCommit(
    root,
    `${headers.join("\n")}\n\n${message === undefined ? raw.slice(head.length + 2) : asBytes(message)}`,
  );
}
