import { join } from "node:path";
import { builtFile, readText, writePrivate } from "../system/files.ts";
import type { Checkout } from "./checkout.ts";

/**
 * The answer for each input, in order. `keyOf` must name all that an answer depends on, as a blob's id names its text: only
 * the inputs whose keys this build has not seen go to `workOut`. Answers are plain JSON. Deleting the cache changes none.
 */
export async function cached<Input, Answer>(
  { gitFolder }: Checkout,
  name: string,
  inputs: readonly Input[],
  keyOf: (input: Input) => string,
  workOut: (unseen: readonly Input[]) => Promise<readonly Answer[]>,
): Promise<Answer[]> {
  if (inputs.length === 0) return [];
  const [file, build] = [join(gitFolder, "abcd-cache", `${name}.json`), await readText(builtFile("build-id"))];
  const stored: { build?: string; entries?: [string, Answer][] } | undefined = await readText(file)
    .then((text) => JSON.parse(text ?? "{}"))
    .catch(() => undefined);
  const known = new Map(stored?.build === build ? stored?.entries : []);
  const unseen = inputs.filter((input) => !known.has(keyOf(input)));
  if (unseen.length > 0) {
    const answers = await workOut(unseen);
    for (const [index, input] of unseen.entries()) known.set(keyOf(input), answers[index] as Answer);
    const entries = inputs.map(keyOf).map((key) => [key, known.get(key)]);
    // A full disk must not keep the person from looking.
    await writePrivate(file, JSON.stringify({ build, entries })).catch(() => {});
  }
  return inputs.map((input) => known.get(keyOf(input)) as Answer);
}
