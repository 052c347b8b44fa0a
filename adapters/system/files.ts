import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { link, mkdir, mkdtemp, open, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { writeFile } from "atomically";
import { execa } from "execa";
import * as z from "zod";
import { refusal } from "../../domain/refusal.ts";
import { decode } from "../../domain/text.ts";

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}

/** For `.catch`: a path that does not exist gives undefined, and any other fault stays one. */
export function ifMissing(error: unknown): undefined {
  if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
  throw error;
}

export async function readText(file: string): Promise<string | undefined> {
  return readFile(file).then(decode, ifMissing);
}

/** Reads a JSON file that abcd wrote itself. A list reads thousands, and to wait for each takes ten times as long as to read it. */
export async function readStored<Value>(file: string, schema: z.ZodType<Value>): Promise<Value | undefined> {
  const text = await (async () => decode(readFileSync(file)))().catch(ifMissing);
  try {
    return text === undefined ? undefined : schema.parse(JSON.parse(text));
  } catch (error) {
    const problem = error instanceof z.ZodError ? z.prettifyError(error) : "it is not JSON.";
    throw refusal("stored-file-damaged", { file, problem });
  }
}

/** Replaces a file that only its owner may read, all at once. */
export async function writePrivate(file: string, text: string): Promise<void> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(file, text, { mode: 0o600 });
}

export async function writeStored(file: string, value: unknown): Promise<void> {
  await writePrivate(file, `${JSON.stringify(value, null, 2)}\n`);
}

/** Creates the file, whole, unless it exists. Of any number of racers exactly one gets true. */
export async function createOnce(file: string, text: string): Promise<boolean> {
  const draft = `${file}.${randomUUID()}`;
  await writePrivate(draft, text);
  try {
    await link(draft, file);
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return false;
    throw error;
  } finally {
    await rm(draft);
  }
}

/** Empty for a folder that is not there. */
export async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(ifMissing)) ?? [];
}

export async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  // Some tools, Go among them, leave folders read-only.
  await remove().catch(() => execa("chmod", ["-R", "u+rwX", folder], { reject: false }).then(remove));
}

const TAIL_BYTES = 8192;
const TAIL_LINES = 40;

/** The last lines of a log of any size, without its colours. */
export async function logTail(file: string): Promise<string> {
  const handle = await open(file).catch(ifMissing);
  if (!handle) return "";
  try {
    const position = Math.max(0, (await handle.stat()).size - TAIL_BYTES);
    const { buffer, bytesRead } = await handle.read({ buffer: Buffer.alloc(TAIL_BYTES), position });
    const lines = stripVTControlCharacters(decode(buffer.subarray(0, bytesRead)))
      .trimEnd()
      .split(/\r\n?|\n/);
    // A line that was cut could hold the end of a secret, which no rule would recognise.
    const whole = position > 0 ? [(lines[0] ?? "").replace(/^\S*/, "…"), ...lines.slice(1)] : lines;
    return whole.slice(-TAIL_LINES).join("\n");
  } finally {
    await handle.close();
  }
}

/** A file of the built package. */
export function builtFile(
  name: "abcd.js" | "workflows.js" | "build-id" | "cloud/abcd.mjs" | "demo-agent.js" | "sandbox.js" | "git-runner.js",
): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

export async function inScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "abcd-"));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}
