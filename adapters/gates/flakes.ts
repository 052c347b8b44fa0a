import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { readText } from "../system/files.ts";

/** A gate failed on a commit, and then passed on the same one. */
export interface Flake {
  readonly at: string;
  readonly gate: string;
}

function fileIn({ gitFolder }: Checkout): string {
  return join(gitFolder, "abcd-flakes");
}

export function recordFlake(checkout: Checkout, gate: string): Promise<void> {
  return appendFile(fileIn(checkout), `${new Date().toISOString()} ${gate}\n`);
}

export async function readFlakes(checkout: Checkout): Promise<Flake[]> {
  const lines = ((await readText(fileIn(checkout))) ?? "").matchAll(/^(\S+) (.+)$/gm);
  return [...lines].map(([, at = "", gate = ""]) => ({ at, gate }));
}
