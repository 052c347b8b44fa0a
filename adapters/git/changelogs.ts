import { LRUCache } from "lru-cache";
import { z } from "zod";
import { mergeChangelog } from "../../domain/changelog/merge.ts";
import { changelogMatcher } from "../../domain/changelog/paths.ts";
import { LandSettings } from "../../domain/config.ts";
import type { CommitId } from "../../domain/ids.ts";
import { CONFIG_PATH } from "../../domain/paths.ts";
import { parseTypedJson } from "../../domain/settings-file.ts";
import { decode } from "../../domain/text.ts";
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

/** Each merged file and our version of it. Undefined where it cannot be merged as a changelog. */
export async function mergeChangelogs(
  root: string,
  files: readonly Versions[],
): Promise<({ merged: Buffer; ours: Buffer } | undefined)[]> {
  const names = [...new Set(files.flat())];
  const objects = await readObjects(root, names, LARGEST_BYTES);
  const byName = new Map(names.map((name, index) => [name, objects[index]]));
  return files.map((versions) => {
    const [base, ours, theirs] = versions.map((name) => byName.get(name));
    const before = base ? base.bytes : Buffer.alloc(0);
    if (!before || !ours?.bytes || !theirs?.bytes || ours.type !== "blob" || theirs.type !== "blob") return undefined;
    const merged = mergeChangelog(before, ours.bytes, theirs.bytes);
    return merged && { merged, ours: ours.bytes };
  });
}
