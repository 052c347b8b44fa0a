import { open } from "node:fs/promises";
import { stripVTControlCharacters } from "node:util";
import { decode, ifMissing } from "./files.ts";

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
