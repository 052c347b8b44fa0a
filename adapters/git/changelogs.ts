import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import * as z from "zod";
import { canBeChangelog, keepAdditions, MARKER_LENGTH, mergeChangelog } from "../../domain/changelog/merge.ts";
import { changelogMatcher } from "../../domain/changelog/paths.ts";
import { LandSettings } from "../../domain/config.ts";
import type { CommitId } from "../../domain/ids.ts";
import { CONFIG_PATH } from "../../domain/paths.ts";
import { parseTypedJson } from "../../domain/settings-file.ts";
import { decode } from "../../domain/text.ts";
import { inScratchFolder } from "../system/files.ts";
import { tryGit } from "./git.ts";
import { readObjects } from "./objects.ts";

const LARGEST_BYTES = 16 * 1024 ** 2;

const matchers = new LRUCache<string, (path: string) => boolean>({ max: 100 });

/** Tells which paths the configuration at `base` names as changelogs. One that cannot be read names none. */
export async function changelogsAt(root: string, base: CommitId): Promise<(path: string) => boolean> {
  const known = matchers.get(base);
  if (known) return known;
  const [file] = await readObjects(root, [`${base}:${CONFIG_PATH}`], LARGEST_BYTES);
  const matcher = changelogMatcher(globsIn(decode(file?.bytes ?? Buffer.from("{}"))));
  matchers.set(base, matcher);
  return matcher;
}

function globsIn(config: string): string[] {
  try {
    return z.object({ land: LandSettings }).parse(parseTypedJson(config, CONFIG_PATH)).land.union;
  } catch {
    return [];
  }
}

/** The names of a file's objects: the base's, which may be missing, then ours and theirs. */
export type Versions = readonly [string, string, string];

export interface MergedChangelog {
  readonly merged: Buffer;
  readonly ours: Buffer;
}

/** Each merged file and our version of it. Undefined where it cannot be merged as a changelog. */
export async function mergeChangelogs(
  root: string,
  files: readonly Versions[],
): Promise<(MergedChangelog | undefined)[]> {
  const names = [...new Set(files.flat())];
  const objects = await readObjects(root, names, LARGEST_BYTES);
  const byName = new Map(names.map((name, index) => [name, objects[index]]));
  const results: (MergedChangelog | undefined)[] = [];
  for (const versions of files) {
    const [base, ours, theirs] = versions.map((name, index) => {
      const object = byName.get(name) ?? (index === 0 ? { type: "blob", bytes: Buffer.alloc(0) } : undefined);
      return object?.type === "blob" && object.bytes && canBeChangelog(object.bytes) ? object.bytes : undefined;
    });
    const merged =
      base && ours && theirs && (mergeChangelog(base, ours, theirs) ?? (await mergeAdditions(root, versions)));
    results.push(merged && ours && { merged, ours });
  }
  return results;
}

async function mergeAdditions(root: string, versions: Versions): Promise<Buffer | undefined> {
  const conflicted = await mergeFile(root, versions, ["--diff3", `--marker-size=${MARKER_LENGTH}`]);
  return conflicted && keepAdditions(conflicted);
}

/** git's merge of one file, line by line. Undefined where it is not text. */
export async function mergeFile(
  root: string,
  [base, ours, theirs]: Versions,
  flags: readonly string[],
): Promise<Buffer | undefined> {
  const objects = await readObjects(root, [ours, base, theirs], Number.MAX_SAFE_INTEGER);
  return inScratchFolder(async (folder) => {
    const files = objects.map((_, index) => join(folder, String(index)));
    await Promise.all(files.map((file, index) => writeFile(file, objects[index]?.bytes ?? "")));
    // It exits with the number of conflicts, up to 127.
    const { exitCode, bytes } = await tryGit(root, ["merge-file", "--stdout", ...flags, ...files]);
    return exitCode <= 127 ? bytes : undefined;
  });
}
