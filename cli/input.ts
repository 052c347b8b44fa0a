import { on } from "node:events";
import { createReadStream } from "node:fs";
import { emitKeypressEvents } from "node:readline";
import { createInterface } from "node:readline/promises";
import { INPUT_MAX_MIB, readAtMost } from "../domain/bounded-read.ts";
import { refusal } from "../domain/refusal.ts";
import { decode } from "../domain/text.ts";

/** The same as for a file in a commit. */
export const SCANNED_MAX_MIB = 100;

/** The bytes of a file named on the command line, or of standard input for `-`. Either may have no end. */
export async function readInput(file: string, limit = INPUT_MAX_MIB): Promise<Buffer> {
  const bytes = await readAtMost(file === "-" ? process.stdin : createReadStream(file), limit).catch((error: Error) => {
    throw refusal("file-unreadable", { file, problem: error.message });
  });
  if (!bytes) throw refusal("input-too-large", { file: file === "-" ? "standard input" : file, limit });
  return bytes;
}

export function parseCount(text: string, flag: string, verb: string, most = 1_000_000): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
  throw refusal("usage", { verb, problem: `${flag} takes a whole number from 1 to ${most}.` });
}

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Waits for one of these keys, with no Enter. Ctrl-C, Ctrl-D and the end of input give undefined. */
export async function askKey<Key extends string>(keys: readonly Key[]): Promise<Key | undefined> {
  const { stdin } = process;
  emitKeypressEvents(stdin);
  stdin.setRawMode(true).resume();
  try {
    for await (const [text, key] of on(stdin, "keypress", { close: ["end"] })) {
      if (key?.ctrl && (key.name === "c" || key.name === "d")) return undefined;
      const pressed = keys.find((each) => each === text?.toLowerCase());
      if (pressed) return pressed;
    }
    return undefined;
  } finally {
    stdin.setRawMode(false).pause();
  }
}

/** A line from the person. Undefined where there is no terminal: the caller then names the flag. */
export async function ask(question: string): Promise<string | undefined> {
  if (!hasTerminal()) return undefined;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return (await terminal.question(`${question} `)).trim();
  } catch {
    // Ctrl-C or Ctrl-D.
    throw refusal("interrupted", {});
  } finally {
    terminal.close();
  }
}

export async function readBody(file: string | undefined): Promise<string | undefined> {
  return file === undefined ? undefined : decode(await readInput(file)).replaceAll("\r\n", "\n");
}
