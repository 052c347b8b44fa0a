import { randomUUID } from "node:crypto";
import { link, mkdir, readdir, readFile, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { writeFile } from "atomically";
import * as z from "zod";
import { refusal } from "../../domain/refusal.ts";

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}

/** For `.catch`: a path that does not exist gives undefined, and any other fault stays one. */
export function ifMissing(error: unknown): undefined {
  if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
  throw error;
}

export function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

export async function readText(file: string): Promise<string | undefined> {
  return readFile(file).then(decode, ifMissing);
}

/** Reads a JSON file that abcd wrote itself. */
export async function readStored<Value>(file: string, schema: z.ZodType<Value>): Promise<Value | undefined> {
  const text = await readText(file);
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
