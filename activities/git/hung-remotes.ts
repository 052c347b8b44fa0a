import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { type GitCall, type GitResult, runGit } from "./run.ts";

const hung = new LRUCache<string, { readonly result: GitResult; isBeingAsked: boolean }>({ max: 1000 });

/**
 * Runs a call that only reads a remote. Once it has hung, one caller at a time tries it again and the others fail at
 * once. Otherwise one repository's hand-offs would take up all of the worker's slots, each with an ssh of its own.
 */
export async function askRemote(call: GitCall): Promise<GitResult> {
  // The environment counts, since what hangs may be one shell's ssh agent or proxy.
  const key = createHash("sha256").update(JSON.stringify(call)).digest("hex");
  const last = hung.get(key);
  if (last?.isBeingAsked) return last.result;
  if (last) last.isBeingAsked = true;
  try {
    const result = await runGit(call);
    if (result.hasHung) hung.set(key, { result, isBeingAsked: false });
    else hung.delete(key);
    return result;
  } finally {
    if (last) last.isBeingAsked = false;
  }
}
