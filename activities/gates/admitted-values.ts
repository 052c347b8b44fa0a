import { opendir, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { partsOfValue, valuesInFile, withoutValues } from "../../domain/scan/admitted-values.ts";
import { readPersonalSettings } from "../project/personal.ts";
import { maskText } from "../scan/text.ts";
import { readText } from "../system/files.ts";
import { environment } from "../system/scope.ts";
import { trackedFiles } from "./admitted-files.ts";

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
