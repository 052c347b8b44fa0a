import type { CommitId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import type { Versions } from "./changelogs.ts";
import { changelogsAt, mergeChangelogs, mergeFile } from "./changelogs.ts";
import { changesAgainstFirstParent } from "./changes.ts";
import { treeWithEntries, withIndexOf } from "./edit-tree.ts";
import { git, gitFailure, nulSeparated, tryGit } from "./git.ts";
import { treeOf } from "./history.ts";
import { writeCommit } from "./objects.ts";
import { commitTree } from "./tree.ts";

// Merges that touch no ref, index or working tree. They run in the person's checkout, where their merge drivers are set up.

/** A repository, and the commit of its default branch whose `land.union` and attributes count. */
export interface MergeRules {
  readonly root: string;
  readonly base: CommitId;
}

export interface MergedTree {
  /** With conflict markers, where there are conflicts. */
  readonly tree: string;
  readonly conflicts: string[];
  /** The files that abcd merged in place of git. */
  readonly resolved: string[];
}

interface Conflict {
  readonly path: string;
  readonly versions: Versions;
  /** A plain file on both sides. */
  readonly isText: boolean;
}

interface RawMerge {
  readonly tree: string;
  readonly conflicts: readonly Conflict[];
}

const PLAIN_FILE = "100644";
const NO_OBJECT = "0".repeat(40);

/** For each pair of commits, the paths in which they really conflict. Undefined where git cannot tell, as before 2.39. */
export async function conflictsBetween(
  rules: MergeRules,
  pairs: readonly (readonly [CommitId, CommitId])[],
): Promise<string[][] | undefined> {
  const merges = await rawMerges(rules.root, pairs);
  if (!merges) return undefined;
  const settled = await settle(
    rules,
    merges.flatMap(({ conflicts }) => conflicts),
  );
  return merges.map(({ conflicts }) => conflicts.flatMap((each) => (settled.has(each) ? [] : [each.path])));
}

/** The paths in which some work conflicts with the default branch. Before 2.39, git names none. */
export async function mergeConflicts(root: string, base: CommitId, work: CommitId): Promise<string[]> {
  return (await conflictsBetween({ root, base }, [[base, work]]))?.[0] ?? [];
}

/** The tree of `onto` with the change between two commits made to it. `isFork` says that `from` is where `to` left `onto`. */
export async function applyChange(
  rules: MergeRules,
  onto: CommitId,
  from: CommitId,
  to: CommitId,
  isFork = false,
): Promise<MergedTree> {
  const { root } = rules;
  // Before 2.40 a merge's base cannot be named, so a throwaway commit gives our tree the right parent.
  const ours = isFork
    ? onto
    : await writeCommit(
        root,
        `tree ${await treeOf(root, onto)}\nparent ${from}\nauthor ${NOBODY}\ncommitter ${NOBODY}\n\n`,
      );
  const [[merge] = [], changes] = await Promise.all([
    rawMerges(root, [[ours, to]]),
    changesAgainstFirstParent(root, [{ id: to, parents: [from] }]),
  ]);
  if (!merge) throw refusal("git-cannot-merge", {});

  // git may also merge a changelog without complaint, and put an entry twice or under a heading that is new.
  const isChangelog = await changelogsAt(root, rules.base);
  const theirs = changes.flatMap(({ path, isModified }) => (isModified && isChangelog(path) ? [path] : []));
  const shared =
    theirs.length === 0 ? [] : (await commitTree(root, onto).list(...theirs)).filter(({ kind }) => kind === "file");
  const quiet = shared
    .filter(({ path }) => !merge.conflicts.some((conflict) => conflict.path === path))
    .map(
      ({ path }): Conflict => ({
        path,
        isText: true,
        versions: [`${from}:${path}`, `${onto}:${path}`, `${to}:${path}`],
      }),
    );

  const settled = await settle(rules, [...merge.conflicts, ...quiet]);
  return {
    tree: await withFiles(root, merge.tree, settled),
    conflicts: merge.conflicts.flatMap((each) => (settled.has(each) ? [] : [each.path])),
    resolved: [...settled.keys()].map(({ path }) => path),
  };
}

const NOBODY = "abcd <abcd@example.invalid> 0 +0000";

/**
 * When one item's record was the last in its folder, git takes its move for a rename of the folder, and wants every other
 * record to follow. A merge with a conflict among the records is therefore made again without that guess.
 */
async function rawMerges(
  root: string,
  pairs: readonly (readonly [CommitId, CommitId])[],
): Promise<RawMerge[] | undefined> {
  const merges = await mergeTrees(root, pairs, "conflict");
  const isRecord = ({ path }: Conflict): boolean => path.startsWith(".abcd/") || path === ".";
  const doubtful = pairs.filter((_, index) => merges?.[index]?.conflicts.some(isRecord));
  const again = await mergeTrees(root, doubtful, "false");
  return merges && pairs.flatMap((pair, index) => again?.[doubtful.indexOf(pair)] ?? merges[index] ?? []);
}

async function mergeTrees(
  root: string,
  pairs: readonly (readonly [CommitId, CommitId])[],
  folderRenames: "conflict" | "false",
): Promise<RawMerge[] | undefined> {
  if (pairs.length === 0) return [];
  const args = ["merge-tree", "--stdin", "--no-messages", "--allow-unrelated-histories"];
  const input = pairs.map((pair) => `${pair.join(" ")}\n`).join("");
  const { exitCode, stdout, stderr } = await tryGit(root, args, {
    input,
    config: [`merge.directoryRenames=${folderRenames}`],
  });
  if (exitCode === 129 || /--stdin|unknown rev/.test(stderr)) return undefined;
  if (exitCode !== 0) throw gitFailure(args, stderr);

  // Each is 1 for a clean merge or 0, then the tree, then a line for each version of each conflicted file.
  return stdout
    .split("\0\0")
    .slice(0, pairs.length)
    .map(nulSeparated)
    .map(([status, tree = "", ...lines]) => {
      const stages = new Map<string, string[][]>();
      for (const line of lines) {
        const path = line.slice(line.indexOf("\t") + 1);
        stages.set(path, [...(stages.get(path) ?? []), line.slice(0, line.indexOf("\t")).split(" ")]);
      }
      // Some conflicts, such as one over a renamed folder, name no path.
      if (status === "0" && stages.size === 0) stages.set(".", []);
      return { tree, conflicts: [...stages].map(([path, entries]) => conflictOf(path, entries)) };
    });
}

function conflictOf(path: string, entries: readonly string[][]): Conflict {
  const [base, ours, theirs] = ["1", "2", "3"].map((stage) => entries.find((entry) => entry[2] === stage));
  return {
    path,
    versions: [base?.[1] ?? NO_OBJECT, ours?.[1] ?? NO_OBJECT, theirs?.[1] ?? NO_OBJECT],
    isText: ours?.[0] === PLAIN_FILE && theirs?.[0] === PLAIN_FILE,
  };
}

/** The merged bytes of those files that are changelogs, or that the default branch marks `merge=union`. */
async function settle({ root, base }: MergeRules, conflicts: readonly Conflict[]): Promise<Map<Conflict, Buffer>> {
  const settled = new Map<Conflict, Buffer>();
  const texts = conflicts.filter(({ isText }) => isText);
  if (texts.length === 0) return settled;
  const [isChangelog, drivers] = await Promise.all([
    changelogsAt(root, base),
    driversAt(
      root,
      base,
      texts.map(({ path }) => path),
    ),
  ]);

  const changelogs = texts.filter(({ path }) => isChangelog(path) && (drivers.get(path) ?? "union") === "union");
  const results = await mergeChangelogs(
    root,
    changelogs.map(({ versions }) => versions),
  );
  for (const [index, conflict] of changelogs.entries())
    if (results[index]) settled.set(conflict, results[index].merged);

  // git has gone by the working tree's attributes, which may be another branch's.
  for (const conflict of texts.filter((each) => drivers.get(each.path) === "union" && !settled.has(each))) {
    const merged = await mergeFile(root, conflict.versions, ["--union"]);
    if (merged) settled.set(conflict, merged);
  }
  return settled;
}

/** The `merge` attribute of each path that has one. */
async function driversAt(root: string, commit: CommitId, paths: readonly string[]): Promise<Map<string, string>> {
  const input = `${[...new Set(paths)].join("\0")}\0`;
  const listing = await withIndexOf(root, commit, (index) =>
    git(root, ["check-attr", "--cached", "--stdin", "-z", "merge"], { ...index, input }),
  );
  const triples = [...listing.matchAll(/([^\0]*)\0merge\0([^\0]*)\0/g)];
  return new Map(
    triples.flatMap(([, path = "", value = ""]) =>
      ["unspecified", "set", "text"].includes(value) ? [] : [[path, value]],
    ),
  );
}

async function withFiles(root: string, tree: string, files: ReadonlyMap<Conflict, Buffer>): Promise<string> {
  if (files.size === 0) return tree;
  const entries: string[] = [];
  for (const [{ path }, bytes] of files)
    entries.push(`${PLAIN_FILE} ${await git(root, ["hash-object", "-w", "--stdin"], { input: bytes })}\t${path}`);
  return treeWithEntries(root, tree, entries);
}
