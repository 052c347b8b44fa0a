import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { DurationMs } from "../domain/duration.ts";
import { refusal } from "../domain/refusal.ts";

/** The bytes of a file named on the command line, or of standard input for `-`. */
export async function readInput(file: string): Promise<Buffer> {
  return (file === "-" ? buffer(process.stdin) : readFile(file)).catch((error: Error) => {
    throw refusal("file-unreadable", { file, problem: error.message });
  });
}

/** A flag's duration, in milliseconds. */
export function parseDuration(text: string, verb: string): number {
  const parsed = DurationMs.safeParse(text);
  if (!parsed.success) throw refusal("usage", { verb, problem: `"${text}": ${parsed.error.issues[0]?.message}.` });
  return parsed.data;
}

export function parseCount(text: string, flag: string, verb: string, most = 1_000_000): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
  throw refusal("usage", { verb, problem: `${flag} takes a whole number from 1 to ${most}.` });
}
