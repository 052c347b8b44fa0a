import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { RootFiles } from "../../domain/scaffold/root-files.ts";
import { readText } from "../system/files.ts";

/** Only settings are read. Any other name just counts as present. */
const HOLDS_SETTINGS = /\.(?:jsonc?|toml|cfg|ini)$|makefile$|requirements.*\.txt$|^yarn\.lock$/i;
const LARGEST_BYTES = 16 * 1024 ** 2;

export async function readRootFiles(root: string): Promise<RootFiles> {
  const files = new Map<string, string>();
  for (const name of await readdir(root)) {
    const stats = HOLDS_SETTINGS.test(name) ? await stat(join(root, name)).catch(() => undefined) : undefined;
    const text = stats?.isFile() && stats.size <= LARGEST_BYTES ? await readText(join(root, name)) : undefined;
    files.set(name, text ?? "");
  }
  return files;
}
