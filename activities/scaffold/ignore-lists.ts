import { existsSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { ABCD_FOLDER, GIT_IGNORE, type IgnoreList, ignoreLists } from "../../domain/scaffold/ignore-lists.ts";
import { environment } from "../system/scope.ts";
import { editableText, editTheirs } from "./edits.ts";
import { readRootFiles } from "./root-files.ts";
import type { Written } from "./write.ts";

const FORMATTERS = [
  { program: "prettier", args: (file: string) => [`--stdin-filepath=${file}`] },
  { program: "biome", args: (file: string) => ["format", `--stdin-file-path=${file}`] },
];
const FORMAT_TIMEOUT_MS = 30_000;

/** Keeps git from the personal folder, and the repository's linters and formatters from what abcd writes. */
export async function writeIgnoreLists(root: string, written: readonly Written[]): Promise<Written[]> {
  const generated = written
    .filter(({ path }) => existsSync(join(root, path)) && !path.startsWith(`${ABCD_FOLDER}/`))
    .map(({ path }) => path);
  const lists = [GIT_IGNORE, ...ignoreLists(await readRootFiles(root), [...new Set(generated)])];
  const isFormatted = lists.some(({ tool }) => ["Prettier", "Biome"].includes(tool));
  const results: Written[] = [];
  for (const list of lists) results.push(await extend(root, list, isFormatted));
  return results;
}

async function extend(root: string, list: IgnoreList, isFormatted: boolean): Promise<Written> {
  const { tool, file: path, entries } = list;
  const before = await editableText(root, path);
  const after = before === undefined ? undefined : list.add(before);
  if (before === undefined || after === undefined) {
    const advice = `abcd cannot edit this safely. Have ${tool} pass over ${entries.join(", ")}.`;
    return { path, change: "kept", advice };
  }
  if (after === before || !isFormatted || path.endsWith("ignore")) return editTheirs(root, path, before, after);
  const formatted = await laidOut(root, path, before, after);
  const advice = formatted ? undefined : "Run your formatter over it, which abcd could not do here.";
  return { ...(await editTheirs(root, path, before, formatted ?? after)), advice };
}

/**
 * A longer list may have to wrap, and only the repository's own formatter knows where. One that would also change the
 * old text is not used. Undefined if none ran.
 */
async function laidOut(root: string, path: string, before: string, after: string): Promise<string | undefined> {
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
