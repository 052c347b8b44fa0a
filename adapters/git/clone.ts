import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { CommitId } from "../../domain/ids.ts";
import { withoutCredentials } from "../../domain/origin.ts";
import { refusal } from "../../domain/refusal.ts";
import { removeFolder } from "../system/files.ts";
import type { Checkout } from "./checkout.ts";
import { git, gitComplaint, gitIfAny, nulSeparated, tryGit } from "./git.ts";

/** The settings of this checkout alone that say how to reach origin. */
async function accessSettings(root: string): Promise<string[]> {
  const keys = "^(url\\.|credential\\.|http\\.|core\\.sshcommand$)";
  const found = await gitIfAny(root, ["config", "--local", "--includes", "-z", "--get-regexp", keys]);
  return nulSeparated(found ?? "").map((entry) => entry.replace("\n", "="));
}

async function cloneOrigin(
  checkout: Checkout,
  folder: string,
  options: string[],
  config: string[] = [],
): Promise<void> {
  await removeFolder(folder);
  await mkdir(dirname(folder), { recursive: true, mode: 0o700 });
  // Objects are borrowed for speed, then copied: the clone shares no file with the checkout, and holds nothing unpushed.
  const alone = ["--no-local", "--single-branch", "--reference-if-able", checkout.gitFolder, "--dissociate"];
  const args = ["clone", "--progress", "--origin=origin", ...alone, ...options, "--", checkout.originUrl, folder];
  const result = await tryGit(checkout.root, args, { config });
  if (result.exitCode !== 0) throw refusal("origin-unreachable", {}, gitComplaint(result.stderr));
}

/** A fresh clone of origin's default branch, which can reach origin as the checkout does. */
export async function cloneForSession(checkout: Checkout, folder: string): Promise<void> {
  await cloneOrigin(
    checkout,
    folder,
    (await accessSettings(checkout.root)).flatMap((setting) => ["--config", setting]),
  );
}

/** A fresh clone at `commit` that also has `others`, and none of the checkout's credentials. */
export async function cloneAt(
  checkout: Checkout,
  folder: string,
  commit: CommitId,
  ...others: CommitId[]
): Promise<void> {
  await cloneOrigin(checkout, folder, ["--no-checkout"], await accessSettings(checkout.root));
  const publicUrl = withoutCredentials(checkout.originUrl);
  if (publicUrl !== checkout.originUrl) await git(folder, ["remote", "set-url", "origin", publicUrl]);
  await fetchCommits(folder, checkout.root, [commit, ...others]);
  await git(folder, ["checkout", "--detach", commit]);
}

/** Copies commits from another repository on this machine. */
export async function fetchCommits(into: string, from: string, refspecs: readonly string[]): Promise<void> {
  const onlyThose = ["--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];
  // Protocol 2 serves any commit by its id.
  await git(into, ["fetch", "--verbose", ...onlyThose, "--", from, ...refspecs], {
    config: ["protocol.version=2", "protocol.file.allow=always"],
  });
}

export async function checkOutSubmodules(folder: string): Promise<void> {
  if (!existsSync(join(folder, ".gitmodules"))) return;
  const { exitCode, stderr } = await tryGit(folder, ["submodule", "update", "--init", "--recursive", "--progress"]);
  if (exitCode !== 0) throw refusal("submodule-unavailable", {}, gitComplaint(stderr));
}
