import { stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { shortId } from "../../domain/commit.ts";
import type { CommitId } from "../../domain/ids.ts";
import { ifMissing, readText } from "../system/files.ts";
import type { Checkout } from "./checkout.ts";
import { tryGit } from "./git.ts";
import { OWN_HOOKS_PATH } from "./hook-shims.ts";

/** Where the repository's own hooks are, whether or not abcd's stand in front of them. */
export async function ownHooksFolder({ root, gitFolder }: Pick<Checkout, "root" | "gitFolder">): Promise<string> {
  const path = (await tryGit(root, OWN_HOOKS_PATH, { hooks: true })).stdout.replace(/\n$/, "");
  return path ? resolve(root, path) : join(gitFolder, "hooks");
}

/** A hook needs the checkout's installed tools, so it runs there, where it may see other files than those that are pushed. */
export async function noteOnOwnPushHook(checkout: Checkout, head: CommitId): Promise<string[]> {
  const folder = await ownHooksFolder(checkout);
  if (!(((await stat(join(folder, "pre-push")).catch(ifMissing))?.mode ?? 0) & 0o100)) return [];
  // husky has a stub for every hook, and the real ones a folder above.
  const script = (await readText(join(folder, basename(folder) === "_" ? ".." : "", "pre-push"))) ?? "";
  const doesMore = script.split("\n").some((line) => !/^\s*(?:#|$)|git[ -]lfs/.test(line));
  if (!doesMore || (await tryGit(checkout.root, ["diff", "--quiet", head, "--"])).exitCode === 0) return [];
  return [
    `Your pre-push hook ran in your checkout, which does not hold this work. If it tests the working tree, it judged your files, and not ${shortId(head)}. To have it judge the work, run \`git switch --detach ${shortId(head)}\` before the command.`,
  ];
}
