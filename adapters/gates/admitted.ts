import { cp, lstat, opendir, realpath, rm, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { isWithin } from "../../domain/path-folding.ts";
import { refusal } from "../../domain/refusal.ts";
import { partsOfValue, valuesInFile, withoutValues } from "../../domain/scan/admitted-values.ts";
import { git, nulSeparated } from "../git/git.ts";
import { maskText } from "../scan/text.ts";
import { ifMissing, readText } from "../system/files.ts";
import { environment } from "../system/scope.ts";
import { readPersonalSettings, SETTINGS_PATH } from "../working-copy/settings.ts";

/**
 * Copies the untracked files that the person lets gates see, such as .env, into a fresh clone. It covers nothing that the
 * commit has, but for a file whose filter could not be applied, and brings back nothing that the commit deleted.
 */
export async function copyAdmittedFiles(
  root: string,
  clone: string,
  files: readonly string[],
  unappliedFilters: readonly string[] = [],
): Promise<void> {
  await requireAdmittedFiles(root, files);
  for (const filter of files.length > 0 ? unappliedFilters : []) {
    const pathspecs = files.map((file) => `:(literal,attr:filter=${filter})${file}`);
    for (const path of nulSeparated(await git(clone, ["ls-files", "-z", "--", ...pathspecs]))) {
      const blobs = await Promise.all(
        [root, clone].map((folder) => git(folder, ["ls-files", "--stage", "--", `:(literal)${path}`])),
      );
      if (blobs[0] === blobs[1]) await cp(join(root, path), join(clone, path));
    }
  }
  const tracked = new Set(await trackedFiles(root, files));
  const inside = await realpath(clone);
  const filter = async (source: string, target: string): Promise<boolean> => {
    if (tracked.has(source)) return false;
    await removeLinkOut(inside, target);
    if (!(await lstat(target).catch(ifMissing))) return true;
    return (await isFolder(source)) && (await isFolder(target));
  };

  for (const file of files) {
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

export async function requireAdmittedFiles(root: string, files?: readonly string[]): Promise<void> {
  for (const file of files ?? (await readPersonalSettings(root)).gates.files)
    if (!(await lstat(join(root, file)).catch(ifMissing)))
      throw refusal("bad-config", { file: SETTINGS_PATH, problem: `gates.files names ${file}, which does not exist` });
}

/** The full paths of the checkout's tracked files at or below these. */
async function trackedFiles(root: string, paths: readonly string[]): Promise<string[]> {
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

/** Anything larger is a toolchain or a data set, and no store of secrets. */
const MOST_FILES = 200;
const LARGEST_FILE_BYTES = 256 * 1024;

/** Takes every value that the person admits to gates out of a text, whatever the value is called. */
export async function maskAdmitted(root: string, text: string): Promise<string> {
  const { variables, files, readable } = (await readPersonalSettings(root)).gates;
  const values = variables.map((name) => partsOfValue(environment()[name] ?? ""));
  const tracked = new Set(await trackedFiles(root, files));
  const home = environment().HOME ?? homedir();
  for (const path of [...files.map((file) => join(root, file)), ...readable.map((each) => each.replace(/^~/, home))]) {
    for (const file of await filesAt(path, tracked)) {
      const found = await stat(file).catch(() => undefined);
      if (found?.isFile() && found.size <= LARGEST_FILE_BYTES)
        values.push(valuesInFile((await readText(file).catch(() => "")) ?? ""));
    }
  }
  // The scanner says what kind of secret it was, which tells a reader more.
  const found = values.flat().filter((value) => text.includes(value));
  const labels = await Promise.all(found.map(async (value) => [value, await maskText(value)] as const));
  return withoutValues(text, values.flat(), new Map(labels.filter(([, label]) => /^\[removed: [\w-]+\]$/.test(label))));
}

async function filesAt(path: string, tracked: ReadonlySet<string>): Promise<string[]> {
  const files: string[] = [];
  const pending = [path];
  for (const each of pending) {
    const folder = await opendir(each).catch(() => undefined);
    if (!folder && !tracked.has(each)) files.push(each);
    for await (const entry of folder ?? []) pending.push(join(each, entry.name));
    if (pending.length - tracked.size > MOST_FILES) return [];
  }
  return files;
}
