import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { hunkBetween, withoutHunk } from "../../domain/scaffold/hunk.ts";
import { indented } from "../../domain/text.ts";
import { ifMissing, readStored } from "../system/files.ts";
import { jsonText, readProjectFile, removeProjectFile, type WrittenFile, writeProjectFile } from "./project-files.ts";

/** What `init` did to files that belong to the person. It is committed, so that `--undo` is exact in any clone. */
export const EDITS_PATH = ".abcd/cloud.init.json";

const Path = z
  .string()
  .regex(/^(?!\.\.?$|\.git$)[^/]+$|^\.abcd(?:\/(?!\.\.(?:\/|$))[^/]+)+$/, "expected a file of init's");
const InitEdit = z.union([
  z.object({ path: Path, created: z.string() }),
  z.object({ path: Path, before: z.string(), after: z.string() }),
]);
type InitEdit = z.infer<typeof InitEdit>;
/** A setting's earlier value, for a piece that undoes its own edits. */
const Replaced = z.object({ setting: z.string(), was: z.unknown().optional() });
const InitEntry = z.union([InitEdit, Replaced]);
type InitEntry = z.infer<typeof InitEntry>;

export async function readEdits(root: string): Promise<InitEntry[]> {
  const file = join(root, EDITS_PATH);
  const sparse = !existsSync(file) && (await readProjectFile(root, EDITS_PATH));
  return sparse
    ? z.array(InitEntry).parse(JSON.parse(sparse.toString()))
    : ((await readStored(file, z.array(InitEntry))) ?? []);
}

export async function readReplaced(root: string, setting: string): Promise<unknown> {
  const entries = (await readEdits(root)).filter((entry) => "setting" in entry);
  return entries.findLast((entry) => entry.setting === setting)?.was;
}

export async function keepReplaced(root: string, setting: string, was: unknown): Promise<void> {
  if (!isDeepStrictEqual(await readReplaced(root, setting), was)) await recordEdits(root, [{ setting, was }]);
}

/** What has become of the list of edits itself. */
export async function editsFileSince(root: string, earlier: readonly InitEntry[]): Promise<WrittenFile[]> {
  const { length } = await readEdits(root);
  const change = length === earlier.length ? "kept" : earlier.length === 0 ? "created" : "updated";
  return length === 0 ? [] : [{ path: EDITS_PATH, change }];
}

/** A file's exact text, or "" if it is missing. Undefined for a link, or bytes that would not survive an edit. */
export async function editableText(root: string, path: string): Promise<string | undefined> {
  const stats = await lstat(join(root, path)).catch(ifMissing);
  const bytes = !stats || stats.isFile() ? ((await readProjectFile(root, path)) ?? Buffer.alloc(0)) : undefined;
  return bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}

/** Writes a file that is the person's from now on: `--undo` removes it only while it is unchanged. */
export async function createUserFile(root: string, path: string, text: string): Promise<WrittenFile> {
  const written = await writeProjectFile(root, path, text);
  await recordEdits(root, [{ path, created: digest(text) }]);
  return written;
}

/** Changes or makes a file of the person's, so that `--undo` can take back just those lines. */
export async function editUserFile(root: string, path: string, before: string, after: string): Promise<WrittenFile> {
  if (before === after) return { path, change: "kept" };
  const written = await writeProjectFile(root, path, after);
  const creation = written.change === "created" ? [{ path, created: digest("") }] : [];
  await recordEdits(root, [...creation, { path, ...hunkBetween(before, after) }]);
  return written;
}

/** One file's text with its edits taken back, newest first. No text means that nothing of the person's is left. */
export function withoutEdits(text: string, edits: readonly InitEdit[]): { text: string | undefined; left: string[] } {
  let current = text;
  const left: string[] = [];
  for (const edit of edits.toReversed()) {
    if ("created" in edit) {
      if (edit.created === digest(current)) return { text: undefined, left: [] };
      if (edit.created !== digest("")) left.push("You have changed it, so it stays. Delete it if you do not want it.");
      break;
    }
    const undone = withoutHunk(current, edit);
    if (undone === undefined)
      left.push(
        `These lines have changed since init wrote them, so undo them by hand:\n${indented(edit.after.trimEnd())}`,
      );
    current = undone ?? current;
  }
  return { text: current, left };
}

export async function undoEdits(root: string, entries: readonly InitEntry[]): Promise<WrittenFile[]> {
  const edits = entries.filter((entry) => "path" in entry);
  const written: WrittenFile[] = [];
  for (const path of new Set(edits.map((edit) => edit.path))) {
    if (!(await lstat(join(root, path)).catch(ifMissing))) continue;
    const before = await editableText(root, path);
    const own = edits.filter((edit) => edit.path === path);
    const { text, left } = withoutEdits(before ?? "", own);
    if (before === undefined) written.push({ path, change: "kept", advice: "It is a link or not UTF-8, so it stays." });
    else if (text === undefined) written.push(...(await removeProjectFile(root, path)));
    else written.push({ ...(await writeProjectFile(root, path, text)), advice: left.join("\n") || undefined });
  }
  return [...written, ...(await removeProjectFile(root, EDITS_PATH))];
}

async function recordEdits(root: string, edits: readonly InitEntry[]): Promise<void> {
  await writeProjectFile(root, EDITS_PATH, jsonText([...(await readEdits(root)), ...edits]));
}

function digest(text: string): string {
  return createHash("sha256").update(text.replaceAll("\r\n", "\n")).digest("hex").slice(0, 12);
}
