import { cp, lstat, realpath, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { isWithin } from "../../domain/path-folding.ts";
import { refusal } from "../../domain/refusal.ts";
import { git, nulSeparated } from "../git/git.ts";
import { SETTINGS_PATH } from "../project/personal.ts";
import { ifMissing } from "../system/files.ts";

/**
 * Copies the untracked files that the person lets gates see, such as .env, into a fresh clone. It covers nothing that the
 * commit has, and brings back nothing that the commit deleted.
 */
export async function copyAdmittedFiles(root: string, clone: string, files: readonly string[]): Promise<void> {
  const tracked = new Set(await trackedFiles(root, files));
  const inside = await realpath(clone);
  const filter = async (source: string, target: string): Promise<boolean> => {
    if (tracked.has(source)) return false;
    await removeLinkOut(inside, target);
    if (!(await lstat(target).catch(ifMissing))) return true;
    return (await isFolder(source)) && (await isFolder(target));
  };

  for (const file of files) {
    if (!(await lstat(join(root, file)).catch(ifMissing))) {
      throw refusal("bad-config", { file: SETTINGS_PATH, problem: `gates.files names ${file}, which does not exist` });
    }
    const segments = file.split("/");
    // From the top, so that each folder on the way is judged too, and nothing beside the way is copied.
    const isOnTheWay = (source: string): boolean =>
      isWithin(source, join(root, file)) || isWithin(join(root, file), source);
    await cp(join(root, segments[0] ?? ""), join(clone, segments[0] ?? ""), {
      recursive: true,
      dereference: true,
      filter: (source, target) => isOnTheWay(source) && filter(source, target),
    });
  }
}

/** The full paths of the checkout's tracked files at or below these. */
export async function trackedFiles(root: string, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const listing = await git(root, ["ls-files", "-z", "--", ...paths], { env: { GIT_LITERAL_PATHSPECS: "1" } });
  return nulSeparated(listing).map((path) => join(root, path));
}

/** The work may have put a link on the way, to have the copy written outside the clone. */
async function removeLinkOut(clone: string, path: string): Promise<void> {
  if (!(await lstat(path).catch(ifMissing))?.isSymbolicLink()) return;
  if (!isWithin(await realpath(path).catch(() => ""), clone)) await rm(path);
}

async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(ifMissing))?.isDirectory() === true;
}
