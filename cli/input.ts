import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { refusal } from "../domain/refusal.ts";

/** The bytes of a file named on the command line, or of standard input for `-`. */
export async function readInput(file: string): Promise<Buffer> {
  return (file === "-" ? buffer(process.stdin) : readFile(file)).catch((error: Error) => {
    throw refusal("file-unreadable", { file, problem: error.message });
  });
}
