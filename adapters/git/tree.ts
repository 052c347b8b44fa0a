import { existsSync } from "node:fs";
import { lstat, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { CommitId } from "../../domain/ids.ts";
import { decode } from "../../domain/text.ts";
import { ifMissing } from "../system/files.ts";
import { git, nulSeparated } from "./git.ts";
import { ask } from "./known-answers.ts";
import { readObjects } from "./objects.ts";

export interface TreeFile {
  /** Relative to the repository's root, with forward slashes. */
  readonly path: string;
  readonly kind: "file" | "executable" | "link";
  /** Only a file that is not read from disk has one. */
  readonly blob?: string;
}

/** A repository's files, at a commit or as they are on disk. */
export interface Tree {
  /** Every file at or below the paths. Symbolic links are listed and never followed. */
  list(...paths: string[]): Promise<TreeFile[]>;
  /** The files' texts, in order; undefined for a link, or a file over `maxBytes`. */
  read(files: readonly TreeFile[], maxBytes: number): Promise<(string | undefined)[]>;
}

const KIND_BY_MODE: Readonly<Record<string, TreeFile["kind"]>> = { "100644": "file", "100755": "executable" };

export function commitTree(root: string, commit: CommitId): Tree {
  return {
    async list(...paths) {
      const listing = await ask(root, ["ls-tree", "-r", "-z", "--full-tree", commit, "--", ...paths], {
        about: [commit],
      });
      return nulSeparated(listing).map((line) => {
        const tab = line.indexOf("\t");
        const [mode = "", , blob] = line.slice(0, tab).split(" ");
        return { path: line.slice(tab + 1), kind: KIND_BY_MODE[mode] ?? "link", blob };
      });
    },
    async read(files, maxBytes) {
      const names = files.map((file) => file.blob ?? `${commit}:${file.path}`);
      const objects = await readObjects(root, names, maxBytes);
      return objects.map((object, index) =>
        object?.bytes && files[index]?.kind !== "link" ? decode(object.bytes) : undefined,
      );
    },
  };
}

/** The tracked files at or below the paths that a sparse checkout leaves off the disk. */
export async function filesOutsideCone(root: string, paths: readonly string[]): Promise<TreeFile[]> {
  // A linked worktree keeps that file elsewhere.
  if (
    !existsSync(join(root, ".git/info/sparse-checkout")) &&
    !(await lstat(join(root, ".git")).catch(ifMissing))?.isFile()
  )
    return [];
  const listing = await git(root, ["ls-files", "-z", "-t", "--stage", "--", ...paths]);
  return nulSeparated(listing).flatMap((line) => {
    const [, mode = "", blob, path] = /^S (\d+) (\w+) 0\t(.*)$/s.exec(line) ?? [];
    return path && !existsSync(join(root, path)) ? [{ path, kind: KIND_BY_MODE[mode] ?? "link", blob }] : [];
  });
}

export function workingTree(root: string): Tree {
  async function walk(path: string): Promise<TreeFile[]> {
    const stats = await lstat(join(root, path)).catch(ifMissing);
    if (!stats) return [];
    if (!stats.isDirectory())
      return [{ path, kind: !stats.isFile() ? "link" : stats.mode & 0o100 ? "executable" : "file" }];
    const names = (await readdir(join(root, path))).sort();
    return (await Promise.all(names.map((name) => walk(`${path}/${name}`)))).flat();
  }
  return {
    async list(...paths) {
      return (await Promise.all([...paths.map(walk), filesOutsideCone(root, paths)])).flat();
    },
    async read(files, maxBytes) {
      const texts: (string | undefined)[] = [];
      const objects = (
        await readObjects(
          root,
          files.flatMap(({ blob }) => blob ?? []),
          maxBytes,
        )
      ).values();
      for (const { path, kind, blob } of files) {
        const isOnDisk = !blob && kind !== "link" && (await lstat(join(root, path))).size <= maxBytes;
        const bytes = blob ? objects.next().value?.bytes : isOnDisk ? await readFile(join(root, path)) : undefined;
        texts.push(bytes && kind !== "link" ? decode(bytes) : undefined);
      }
      return texts;
    },
  };
}
