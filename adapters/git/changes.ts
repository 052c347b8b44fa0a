import type { Commit } from "../../domain/commit.ts";
import type { CommitId } from "../../domain/ids.ts";
import { git, gitFailure, nulSeparated } from "./git.ts";
import { askEach } from "./known-answers.ts";

export interface Change {
  readonly commit: string;
  readonly path: string;
  /** Where a renamed file was. */
  readonly from: string | undefined;
  /** True when no parent had a file at this path. */
  readonly isNewPath: boolean;
  /** True when every parent had the same kind of thing at this path, and it is still that kind. */
  readonly isModified: boolean;
  /** The file in each parent that has it. */
  readonly blobsBefore: readonly string[];
  /** Undefined for a deletion, or a submodule. */
  readonly blob: string | undefined;
  /** True when the path is a submodule afterwards. */
  readonly isSubmodule: boolean;
  /** The mode and the object afterwards. Two changes leave a path the same exactly when this is equal. */
  readonly entry: string;
}

const HAS_NO_BLOB = /^(?:000000|160000)$/;

/** What each commit changes against its first parent, with a rename as a deletion and an addition. */
export function changesAgainstFirstParent(
  root: string,
  commits: readonly { readonly id: CommitId; readonly parents: readonly CommitId[] }[],
): Promise<Change[]> {
  const pairs = commits.map(({ id, parents }) => [id, ...parents.slice(0, 1)].join(" "));
  return diffTree(root, pairs, ["--no-renames"]);
}

/** What each commit brings itself: renames are followed, and a merge has only the files that no parent had so. */
export function ownChanges(root: string, commits: readonly Commit[]): Promise<Change[]> {
  const ids = commits.map(({ id }) => id);
  return diffTree(root, ids, ["-c", "-M", "-l1000"]);
}

/** About what a change takes in memory. */
const CHANGE_BYTES = 400;

/** Each line is a commit, with the parent to compare it with if that is not its own. */
async function diffTree(root: string, lines: readonly string[], flags: readonly string[]): Promise<Change[]> {
  const changes = await askEach(root, lines, {
    question: `diff-tree ${flags}`,
    about: lines.flatMap((line) => line.split(" ")),
    ask: (unknown) => readChanges(root, unknown, flags),
    sizeOf: ({ length }) => length * CHANGE_BYTES,
  });
  return changes.flat();
}

// The raw format names objects and shows no content, so attributes and diff drivers have no say in it.
async function readChanges(root: string, lines: readonly string[], flags: readonly string[]): Promise<Change[][]> {
  if (lines.length === 0) return [];
  const args = ["diff-tree", "--stdin", "-r", "-z", "--raw", "--root", "--no-abbrev", "--ignore-submodules=none"];
  // With --always, a commit that changes nothing is named too.
  const fields = nulSeparated(
    await git(root, [...args, "--always", ...flags], { input: `${lines.join("\n")}\n` }),
  ).values();
  const changes: Change[][] = [];
  let commit = "";
  for (const field of fields) {
    // A commit's id, or a colon for each parent, then the modes, the objects and the status. Paths follow.
    const parentCount = field.lastIndexOf(":") + 1;
    if (parentCount === 0) {
      commit = field;
      changes.push([]);
      continue;
    }
    const parts = field.slice(parentCount).split(" ");
    const status = parts.pop() ?? "";
    const entry = `${parts[parentCount]} ${parts.at(-1)}`;
    const blobs = parts
      .splice(parentCount + 1)
      .map((id, side) => (HAS_NO_BLOB.test(parts[side] ?? "") ? undefined : id));
    const blob = blobs.pop();
    const from = parentCount === 1 && status.startsWith("R") ? fields.next().value : undefined;
    const path = fields.next().value ?? "";
    const isNewPath = /^[AR]+\d*$/.test(status);
    const isModified = /^M+$/.test(status);
    const isSubmodule = parts[parentCount] === "160000";
    const blobsBefore = blobs.filter((id) => id !== undefined);
    changes.at(-1)?.push({ commit, path, from, isNewPath, isModified, isSubmodule, entry, blob, blobsBefore });
  }
  if (changes.length !== lines.length) throw gitFailure(args, "A commit is missing.");
  return changes;
}
