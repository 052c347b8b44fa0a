import { existsSync } from "node:fs";
import { mkdir, rm, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writeFile } from "atomically";
import type { Config } from "../../domain/config.ts";
import { readText } from "../system/files.ts";

export interface WrittenFile {
  readonly path: string;
  readonly change: "created" | "updated" | "kept" | "removed";
  /** What the person must still do about this file. Printed after the list. */
  readonly advice?: string;
}

/** Writes a file of the repository, unless it has that text already. */
export async function writeProjectFile(root: string, path: string, text: string): Promise<WrittenFile> {
  const before = await readText(join(root, path));
  const plain = (either: string): string => either.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  if (before !== undefined && plain(before) === plain(text)) return { path, change: "kept" };
  await mkdir(dirname(join(root, path)), { recursive: true });
  await writeFile(join(root, path), text);
  return { path, change: before === undefined ? "created" : "updated" };
}

export async function removeProjectFile(root: string, path: string): Promise<WrittenFile[]> {
  if (!existsSync(join(root, path))) return [];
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
