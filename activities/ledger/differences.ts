import { readlink } from "node:fs/promises";
import { join } from "node:path";
import { git, nulSeparated } from "../git/git.ts";
import type { TreeFile } from "../git/tree.ts";

/** The paths at which files on disk differ from a commit's. `git diff` would rewrite the index, so this hashes. */
export async function differingPaths(
  root: string,
  onDisk: readonly TreeFile[],
  committed: readonly TreeFile[],
): Promise<string[]> {
  const blobs = new Map(committed.map((file) => [file.path, file.blob]));
  const present = new Set(onDisk.map((file) => file.path));
  const shared = onDisk.filter((file) => blobs.has(file.path));
  const differing = [...blobs.keys(), ...present].filter((path) => !blobs.has(path) || !present.has(path));

  let files = shared.filter((file) => file.kind !== "link").map((file) => file.path);
  // A file committed with CRLF is clean under core.autocrlf too, though the filter would change it.
  for (const flags of [[], ["--no-filters"]]) {
    if (files.length === 0) break;
    const input = files.map((path) => `${cQuoted(path)}\n`).join("");
    const hashes = (await git(root, ["hash-object", ...flags, "--stdin-paths"], { input })).split("\n");
    files = files.filter((path, index) => hashes[index] !== blobs.get(path));
  }
  for (const { path } of shared.filter((file) => file.kind === "link")) {
    const input = await readlink(join(root, path));
    if ((await git(root, ["hash-object", "--stdin"], { input })) !== blobs.get(path)) differing.push(path);
  }
  return [...differing, ...files].sort();
}

/** Untracked files that git is told to ignore, such as an editor's backups. */
export async function ignoredPaths(root: string, folder: string): Promise<Set<string>> {
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", folder];
  return new Set(nulSeparated(await git(root, args)));
}

function cQuoted(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}
