import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { builtFile, readText, writePrivate } from "../system/files.ts";
import type { Checkout } from "./checkout.ts";

/**
 * Gives the answer for each input, in order. `keyOf` must name all that an answer depends on, as a blob's id names its text: only
 * the inputs whose keys have not been seen go to `workOut`. Answers are plain JSON. An undefined one is not kept, or
 * else one that `isLasting` turns down, since another try may give a better one.
 */
export type Cache = <Input, Answer>(
  name: string,
  inputs: readonly Input[],
  keyOf: (input: Input) => string,
  workOut: (unseen: readonly Input[]) => Promise<readonly Answer[]>,
  isLasting?: (answer: Answer) => boolean,
) => Promise<readonly Answer[]>;

export const NO_CACHE: Cache = (_name, inputs, _keyOf, workOut) => workOut(inputs);

/** It keeps only the last call's inputs under each name, so it is for reads of all items at once. */
export function cacheIn({ gitFolder }: Checkout): Cache {
  return (...args) => cached(gitFolder, ...args);
}

const DIGEST_LENGTH = 64;

async function cached<Input, Answer>(
  gitFolder: string,
  name: string,
  inputs: readonly Input[],
  keyOf: (input: Input) => string,
  workOut: (unseen: readonly Input[]) => Promise<readonly Answer[]>,
  isLasting = (answer: Answer): boolean => answer !== undefined,
): Promise<Answer[]> {
  if (inputs.length === 0) return [];
  const [file, build] = [join(gitFolder, "abcd-cache", name), await readText(builtFile("build-id"))];
  // The first line tells a file that is whole, and is this build's, for less than a schema would cost.
  const digestOf = (json: string | Buffer): string =>
    createHash("sha256").update(`${build}`).update(json).digest("hex");
  const bytes = await readFile(file).catch(() => Buffer.alloc(0));
  const [digest, stored] = [bytes.toString("latin1", 0, DIGEST_LENGTH), bytes.subarray(DIGEST_LENGTH + 1)];
  const known = new Map<string, Answer | undefined>(digest === digestOf(stored) ? JSON.parse(stored.toString()) : []);
  const keyed = inputs.map((input) => ({ input, key: keyOf(input) }));
  const unseen = keyed.filter(({ key }) => !known.has(key));
  if (unseen.length > 0) {
    const answers = await workOut(unseen.map(({ input }) => input));
    for (const [index, { key }] of unseen.entries()) known.set(key, answers[index]);
    if (answers.some(isLasting)) {
      const json = JSON.stringify(
        keyed.flatMap(({ key }) => (isLasting(known.get(key) as Answer) ? [[key, known.get(key)]] : [])),
      );
      // A full disk must not keep the person from looking.
      await writePrivate(file, `${digestOf(json)}\n${json}`).catch(() => {});
    }
  }
  return keyed.map(({ key }) => known.get(key) as Answer);
}
