import { realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { LOCAL_FOLDER } from "../../domain/paths.ts";
import { refusal } from "../../domain/refusal.ts";
import { createOnce } from "../system/files.ts";
import { complaint, gitIfAny, tryGit } from "./git.ts";
import { originKeyOf } from "./origin-key.ts";

/** A working tree that has an origin. */
export interface Checkout {
  readonly root: string;
  /** Shared by all of a repository's linked worktrees. */
  readonly gitFolder: string;
  /** As configured, so it may hold credentials: never print or store it. */
  readonly originUrl: string;
  /** The same for every clone of one URL, kept through a rename, and safe to publish. */
  readonly originKey: string;
}

async function locate(folder: string): Promise<{ root: string; gitFolder: string }> {
  const found = await tryGit(folder, ["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"]);
  const [root, gitFolder] = found.stdout.split("\n");
  if (found.exitCode !== 0 || !root || !gitFolder) throw refusal("no-repository", {}, complaint(found.stderr));
  return { root, gitFolder };
}

/** The top of the working tree that holds `folder`, for verbs that need no origin. */
export async function repositoryRoot(folder: string): Promise<string> {
  return (await locate(folder)).root;
}

export async function openCheckout(folder: string): Promise<Checkout> {
  const { root, gitFolder } = await locate(folder);
  const configured = await gitIfAny(root, ["config", "--get", "remote.origin.url"]);
  if (!configured) throw refusal("no-origin", {});
  const isPath = !/^[^/]+:/.test(configured);
  const originUrl = isPath
    ? await realpath(resolve(root, configured)).catch(() => resolve(root, configured))
    : configured;
  return { root, gitFolder, originUrl, originKey: await originKeyOf({ root, gitFolder, originUrl }) };
}

export function localPath(root: string, ...parts: string[]): string {
  return join(root, LOCAL_FOLDER, ...parts);
}

/** Like `localPath`, for writing: the folder ignores itself, so nothing personal is committed even before `init`. */
export async function writableLocalPath(root: string, ...parts: string[]): Promise<string> {
  await createOnce(localPath(root, ".gitignore"), "*\n");
  return localPath(root, ...parts);
}
