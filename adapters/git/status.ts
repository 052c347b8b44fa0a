import { git, nulSeparated } from "./git.ts";

const MOST_COMPARED = 1000;

/**
 * The changed and untracked files of a working tree. git also lists one that is byte for byte as it was committed, where its
 * attributes would have stored it otherwise, as with the wrong line ends. Those are left out.
 */
export async function uncommittedPaths(folder: string, ...pathspecs: string[]): Promise<string[]> {
  const flags = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty"];
  const entries = nulSeparated(await git(folder, ["status", ...flags, "--", ...pathspecs]));
  const unchanged = entries.some((entry) => entry.startsWith(" M")) ? await falselyChanged(folder) : [];
  return entries
    .map((entry) => entry.slice(3))
    .filter((path, index) => !entries[index]?.startsWith(" M") || !unchanged.includes(path));
}

export async function falselyChanged(folder: string): Promise<string[]> {
  const listing = await git(folder, ["diff-files", "-z", "--raw", "--no-abbrev", "--diff-filter=M"]);
  const files = [...listing.matchAll(/:(100\d+) \1 (\w+) \w+ M\0([^\0]+)/g)].slice(0, MOST_COMPARED);
  if (files.length === 0) return [];
  const paths = files.map(([, , , path = ""]) => path);
  const blobs = (await git(folder, ["hash-object", "--no-filters", "--", ...paths])).split("\n");
  return paths.filter((_, index) => blobs[index] === files[index]?.[2]);
}

export async function hasUncommittedChanges(folder: string): Promise<boolean> {
  return (await uncommittedPaths(folder)).length > 0;
}
