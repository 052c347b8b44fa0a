import { existsSync } from "node:fs";
import { lstat, mkdir, readFile, rm, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writeFile } from "atomically";
import type { Config } from "../../domain/config.ts";
import { decode } from "../../domain/text.ts";
import { readObjects } from "../git/objects.ts";
import { filesOutsideCone } from "../git/tree.ts";
import { ifMissing, readText } from "../system/files.ts";

export interface WrittenFile {
  readonly path: string;
  readonly change: "created" | "updated" | "kept" | "removed";
  /** What the person must still do about this file. Printed after the list. */
  readonly advice?: string;
  /** It is not this repository's to commit. */
  readonly isForeign?: true;
}

/** Why git would not track a file at this path as the repository's own, as the end of a sentence. */
export async function whyNotOurs(root: string, path: string): Promise<string | undefined> {
  const modules = (await readText(join(root, ".gitmodules"))) ?? "";
  const submodules = [...modules.matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm)].map(([, folder]) => folder);
  for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) {
    if (submodules.includes(folder) || existsSync(join(root, folder, ".git"))) return `${folder} is another repository`;
    if ((await lstat(join(root, folder)).catch(ifMissing))?.isSymbolicLink()) return `${folder} is a link`;
  }
  return undefined;
}

/** The bytes of a file of the repository, even one that a sparse checkout leaves off the disk. */
export async function readProjectFile(root: string, path: string): Promise<Buffer | undefined> {
  const onDisk = await readFile(join(root, path)).catch(ifMissing);
  const blobs = onDisk ? [] : (await filesOutsideCone(root, [path])).flatMap(({ blob }) => blob ?? []);
  return onDisk ?? (await readObjects(root, blobs, Number.MAX_SAFE_INTEGER))[0]?.bytes;
}

/** Writes a file of the repository, unless it has that text already. */
export async function writeProjectFile(root: string, path: string, text: string): Promise<WrittenFile> {
  const foreign = await whyNotOurs(root, path);
  if (foreign) return { path, change: "kept", advice: `abcd cannot write this, because ${foreign}.`, isForeign: true };
  const before = await readProjectFile(root, path).then((bytes) => bytes && decode(bytes));
  const plain = (either: string): string => either.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  if (before !== undefined && plain(before) === plain(text)) return { path, change: "kept" };
  await mkdir(dirname(join(root, path)), { recursive: true });
  await writeFile(join(root, path), text);
  return { path, change: before === undefined ? "created" : "updated" };
}

export async function removeProjectFile(root: string, path: string): Promise<WrittenFile[]> {
  if (!existsSync(join(root, path)) || (await whyNotOurs(root, path))) return [];
  await rm(join(root, path));
  // Only a folder that is now empty lets itself be removed.
  for (let folder = dirname(path); folder !== "."; folder = dirname(folder))
    await rmdir(join(root, folder)).catch(() => {});
  return [{ path, change: "removed" }];
}

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** Something that `init` puts into a repository, and `init --undo` takes out again. Both are harmless run twice. */
export interface InitPart {
  write(root: string, config: Config): Promise<WrittenFile[]>;
  undo(root: string): Promise<WrittenFile[]>;
}
