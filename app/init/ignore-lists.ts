import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { readText } from "../../adapters/system/files.ts";
import { environment } from "../../adapters/system/scope.ts";
import { editableText, editUserFile } from "../../adapters/working-copy/init-edits.ts";
import type { WrittenFile } from "../../adapters/working-copy/project-files.ts";
import {
  ABCD_FOLDER,
  GIT_ATTRIBUTES,
  GIT_IGNORE,
  type IgnoreList,
  ignoreLists,
} from "../../domain/scaffold/ignore-lists.ts";
import type { RootFiles } from "../../domain/scaffold/root-files.ts";

const FORMATTERS = [
  { program: "prettier", args: (file: string) => [`--stdin-filepath=${file}`] },
  { program: "biome", args: (file: string) => ["format", `--stdin-file-path=${file}`] },
];
const FORMAT_TIMEOUT_MS = 30_000;

/** Keeps git from the personal folder, and the repository's linters and formatters from what abcd writes. */
export async function writeIgnoreLists(root: string, written: readonly WrittenFile[]): Promise<WrittenFile[]> {
  const generated = written
    .filter(({ path }) => existsSync(join(root, path)) && !path.startsWith(`${ABCD_FOLDER}/`))
    .map(({ path }) => path);
  const lists = [GIT_IGNORE, GIT_ATTRIBUTES, ...ignoreLists(await readRootFiles(root), [...new Set(generated)])];
  const isFormatted = lists.some(({ tool }) => ["Prettier", "Biome"].includes(tool));
  const results: WrittenFile[] = [];
  for (const list of lists) results.push(await extendIgnoreList(root, list, isFormatted));
  return results;
}

async function extendIgnoreList(root: string, list: IgnoreList, isFormatted: boolean): Promise<WrittenFile> {
  const { tool, file: path, entries } = list;
  const before = await editableText(root, path);
  const after = before === undefined ? undefined : list.add(before);
  if (before === undefined || after === undefined) {
    const advice = `abcd cannot edit this safely. ${list.advice ?? `Have ${tool} pass over ${entries.join(", ")}.`}`;
    return { path, change: "kept", advice };
  }
  if (after === before || !isFormatted || /(ignore|attributes)$/.test(path))
    return editUserFile(root, path, before, after);
  const formatted = await formatWithProjectTools(root, path, before, after);
  const advice = formatted ? undefined : "Run your formatter over it, which abcd could not do here.";
  return { ...(await editUserFile(root, path, before, formatted ?? after)), advice };
}

/**
 * A longer list may have to wrap, and only the repository's own formatter knows where. One that would also change the
 * old text is not used. Undefined if none ran.
 */
async function formatWithProjectTools(
  root: string,
  path: string,
  before: string,
  after: string,
): Promise<string | undefined> {
  let result: string | undefined;
  for (const { program, args } of FORMATTERS) {
    const format = async (input: string): Promise<string | undefined> => {
      const options = { cwd: root, env: environment(), extendEnv: false, preferLocal: true, reject: false } as const;
      const ran = await execa(program, args(path), {
        ...options,
        input,
        stripFinalNewline: false,
        timeout: FORMAT_TIMEOUT_MS,
      });
      return ran.failed ? undefined : ran.stdout;
    };
    const [old, fresh] = await Promise.all([format(before), format(result ?? after)]);
    if (fresh) result = old === before ? fresh : (result ?? after);
  }
  return result;
}

/** Only settings are read. Any other name just counts as present. */
const HOLDS_SETTINGS = /\.(?:jsonc?|toml|cfg|ini)$/i;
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
