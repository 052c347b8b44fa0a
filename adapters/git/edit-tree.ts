import { join } from "node:path";
import { inScratchFolder } from "../system/files.ts";
import type { GitOptions } from "./git.ts";
import { git, nulSeparated } from "./git.ts";

/** Does `work` with a throwaway index that holds the tree. */
export function withIndexOf<Result>(
  root: string,
  tree: string,
  work: (index: GitOptions) => Promise<Result>,
): Promise<Result> {
  return inScratchFolder(async (folder) => {
    const config = ["core.splitIndex=false", "core.sparseCheckout=false", "core.fsmonitor=false"];
    const index = { env: { GIT_INDEX_FILE: join(folder, "index") }, config };
    await git(root, ["read-tree", tree], index);
    return work(index);
  });
}

/** The tree with these entries, each `<mode> <object>\t<path>`. Mode 0 removes the path. */
export function treeWithEntries(root: string, tree: string, entries: readonly string[]): Promise<string> {
  return withIndexOf(root, tree, async (index) => {
    await git(root, ["update-index", "-z", "--index-info"], {
      ...index,
      input: entries.map((entry) => `${entry}\0`).join(""),
    });
    return git(root, ["write-tree"], index);
  });
}

/** The tree with these files as the working tree has them, even where they are ignored. */
export function treeWithWorkingFiles(root: string, tree: string, paths: readonly string[]): Promise<string> {
  return withIndexOf(root, tree, async (index) => {
    await git(root, ["update-index", "--add", "--remove", "--", ...paths], index);
    return git(root, ["write-tree"], index);
  });
}

/** The tree with these files as `source` has them, or lacks them. */
export async function treeWithFilesOf(
  root: string,
  tree: string,
  source: string,
  paths: readonly string[],
): Promise<string> {
  const wanted = new Set(paths);
  const args = [
    "diff-tree",
    "-r",
    "-z",
    "--raw",
    "--no-abbrev",
    "--no-renames",
    "--ignore-submodules=none",
    tree,
    source,
  ];
  const fields = nulSeparated(await git(root, args));
  const entries = fields.flatMap((path, index) => {
    const [, mode, , object] = fields[index - 1]?.split(" ") ?? [];
    return index % 2 === 1 && wanted.has(path) ? [`${mode} ${object}\t${path}`] : [];
  });
  return entries.length === 0 ? tree : treeWithEntries(root, tree, entries);
}
