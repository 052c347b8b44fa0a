import type { Readable } from "node:stream";

/** Far more than any text that abcd takes, so a text's own limit speaks first. */
export const INPUT_MAX_MIB = 16;

/** Undefined as soon as the stream passes the limit. This file imports nothing, since the guard's screen loads it. */
export async function readAtMost(stream: Readable, limitMib = INPUT_MAX_MIB): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    bytes += chunk.length;
    if (bytes > limitMib * 1024 ** 2) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
