import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import type { CommitId } from "../../domain/ids.ts";
import { withoutCredentials } from "../../domain/origin.ts";
import { refusal } from "../../domain/refusal.ts";
import { SYNC_BRANCH } from "../../domain/sync.ts";
import { utcSeconds } from "../../domain/text.ts";
import { git, gitComplaint, nulSeparated, tryGit } from "../git/git.ts";
import { resolveCommit } from "../git/history.ts";
import { readObjects } from "../git/objects.ts";
import { commitOwn } from "../git/own-commits.ts";
import { commitTree, type TreeFile } from "../git/tree.ts";
import { ifMissing } from "../system/files.ts";
import { syncPath } from "./settings.ts";

// This machine's copy of the sync repository. Nothing is ever checked out in it, so what is pulled is only data. It has no
// branch of its own either: each commit is made on the remote's tip, and is forgotten unless the remote takes it.

const TRACKING = `refs/remotes/origin/${SYNC_BRANCH}`;
const STALE_LOCK_MS = 10 * 60_000;
export const LARGEST_FILE_BYTES = 16 * 1024 ** 2;

export function cloneOf(originKey: string): string {
  return syncPath(originKey, "clone");
}

/** The caller holds the sync's lock, so no other sync is using one of git's. */
export async function prepareClone(clone: string): Promise<void> {
  if (existsSync(join(clone, ".git", "HEAD"))) {
    await clearStaleLocks(clone);
    // It holds nothing that the remote lacks, so one that a power cut has damaged is made again.
    if ((await tryGit(clone, ["fsck", "--no-dangling", "--no-progress"])).exitCode <= 0) return;
  }
  const draft = `${clone}.new`;
  for (const folder of [draft, clone]) await rm(folder, { recursive: true, force: true });
  await mkdir(draft, { recursive: true, mode: 0o700 });
  await git(draft, ["init", "--quiet", "--template="]);
  await rename(draft, clone);
}

async function clearStaleLocks(clone: string): Promise<void> {
  const names = await readdir(join(clone, ".git"), { recursive: true });
  for (const file of names.filter((name) => name.endsWith(".lock")).map((name) => join(clone, ".git", name))) {
    const changedMs = (await stat(file).catch(ifMissing))?.mtimeMs;
    if (changedMs === undefined) continue;
    if (Date.now() - changedMs <= STALE_LOCK_MS) throw refusal("sync-locked", { file });
    await rm(file, { force: true });
  }
}

/** The remote's tip as it was last seen. */
async function pulledTip(clone: string): Promise<CommitId | undefined> {
  return existsSync(join(clone, ".git", "HEAD")) ? resolveCommit(clone, TRACKING) : undefined;
}

export async function pull(clone: string, remote: string): Promise<CommitId | undefined> {
  // A pattern, since the branch is not there before the first push.
  const refspec = `+refs/heads/${SYNC_BRANCH}*:${TRACKING}*`;
  // Upkeep that went on in the background would hold locks that no sync does.
  const config = ["gc.autoDetach=false", "maintenance.autoDetach=false"];
  const { exitCode, stderr } = await tryGit(
    clone,
    ["fetch", "--progress", "--prune", "--no-tags", "--no-write-fetch-head", "--", remote, refspec],
    { config },
  );
  if (exitCode !== 0) throw refusal("sync-unreachable", { remote: withoutCredentials(remote) }, gitComplaint(stderr));
  return pulledTip(clone);
}

export interface PulledFile extends TreeFile {
  /** Undefined for a link, or a file that is too large. */
  readonly bytes: Buffer | undefined;
}

/** The files at the tip whose paths are wanted. */
export async function readPulled(clone: string, isWanted: (path: string) => boolean): Promise<PulledFile[]> {
  const tip = await pulledTip(clone);
  const files = tip ? (await commitTree(clone, tip).list()).filter(({ path }) => isWanted(path)) : [];
  const objects = await readObjects(
    clone,
    files.map(({ blob = "" }) => blob),
    LARGEST_FILE_BYTES,
  );
  return files.map((file, index) => ({ ...file, bytes: file.kind === "link" ? undefined : objects[index]?.bytes }));
}

export async function lastPushOf(clone: string, folder: string): Promise<string | null> {
  const tip = await pulledTip(clone);
  const seconds = tip && (await git(clone, ["log", "-1", "--no-show-signature", "--format=%ct", tip, "--", folder]));
  return seconds ? utcSeconds(new Date(Number(seconds) * 1000)) : null;
}

/** Stages these texts on the tip. Gives the whole staged change, as git has it. */
export async function stage(
  clone: string,
  tip: CommitId | undefined,
  texts: ReadonlyMap<string, string>,
): Promise<{ path: string; bytes: Buffer | undefined }[]> {
  await git(clone, ["read-tree", tip ?? "--empty"]);
  const entries: string[] = [];
  for (const [path, input] of texts) {
    const blob = await git(clone, ["hash-object", "-w", "--stdin"], { input });
    entries.push("--add", "--cacheinfo", `100644,${blob},${path}`);
  }
  await git(clone, ["update-index", ...entries]);
  const paths = nulSeparated(
    await git(clone, ["diff", "--cached", "--name-only", "--no-renames", "-z", ...(tip ? [tip] : [])]),
  );
  const objects = await readObjects(
    clone,
    paths.map((path) => `:0:${path}`),
    LARGEST_FILE_BYTES,
  );
  return paths.map((path, index) => ({ path, bytes: objects[index]?.bytes }));
}

/** Commits what is staged, and pushes that. Gives git's complaint if the remote did not take it. */
export async function commitAndPush(
  clone: string,
  remote: string,
  tip: CommitId | undefined,
): Promise<string | undefined> {
  const commit = await commitOwn(clone, await git(clone, ["write-tree"]), tip ? [tip] : [], "Sync notes\n");
  const args = ["push", "--no-follow-tags", "--no-signed", "--", remote, `${commit}:refs/heads/${SYNC_BRANCH}`];
  const { exitCode, stderr } = await tryGit(clone, args);
  if (exitCode !== 0) return gitComplaint(stderr);
  await git(clone, ["update-ref", TRACKING, commit]);
  return undefined;
}
