import { cp, lstat } from "node:fs/promises";
import { join, relative } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { filtersFor } from "../git/fill.ts";
import { git, nulSeparated } from "../git/git.ts";
import { readOwnSettings } from "../git/settings.ts";
import { removeFolder, writePrivate } from "../system/files.ts";

/** Tells what the gates do to a clone's tracked files. */
export interface TrackedFiles {
  /** Every file that differs from the commit. */
  changed(): Promise<string[]>;
  /** Those of them that have been written since this was last asked. */
  newlyChanged(): Promise<string[]>;
  /** The lines that the file has gained and lost, each with its sign. */
  changedLines(path: string): Promise<string[]>;
  close(): Promise<void>;
}

const LARGE_FOLDERS = ["objects", "lfs", "modules", "hooks"];
const DIFF = ["diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-renames", "--ignore-submodules=all"];

/** A gate can write to its clone's git folder, so the files are compared through a copy that is made before any has run. */
export async function watchTrackedFiles(
  checkout: Checkout,
  clone: string,
  unappliedFilters: readonly string[],
): Promise<TrackedFiles> {
  const { root, gitFolder } = checkout;
  const [own, copy] = [join(clone, ".git"), `${clone}-index`];
  await removeFolder(copy);
  const filter = (path: string): boolean => !LARGE_FOLDERS.includes(relative(own, path));
  await cp(own, copy, { recursive: true, preserveTimestamps: true, filter });
  await writePrivate(
    join(copy, "objects/info/alternates"),
    [own, gitFolder].map((folder) => `${folder}/objects\n`).join(""),
  );

  const options = {
    env: { GIT_DIR: copy, GIT_WORK_TREE: clone, GIT_LITERAL_PATHSPECS: "1" },
    config: [
      "core.fsmonitor=false",
      "core.ignoreStat=false",
      "diff.autoRefreshIndex=true",
      ...filtersFor(checkout, await readOwnSettings(root), unappliedFilters),
    ],
  };
  const seen = new Set<string>();
  const files: TrackedFiles = {
    changed: async () => nulSeparated(await git(clone, [...DIFF, "--name-only", "-z"], options)),
    async newlyChanged() {
      const paths: string[] = [];
      for (const path of await files.changed()) {
        const version = `${(await lstat(join(clone, path), { bigint: true }).catch(() => undefined))?.ctimeNs} ${path}`;
        if (!seen.has(version)) paths.push(path);
        seen.add(version);
      }
      return paths;
    },
    async changedLines(path) {
      const patch = await git(clone, [...DIFF, "--text", "--unified=0", "--", path], options);
      return patch
        .slice(Math.max(0, patch.indexOf("\n@@")))
        .split("\n")
        .filter((line) => /^[+-]/.test(line));
    },
    close: () => removeFolder(copy),
  };
  // What differs already is no gate's doing, such as a file that was committed with the wrong line ends.
  await files.newlyChanged();
  return files;
}
