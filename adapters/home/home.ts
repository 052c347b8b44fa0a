import { randomBytes } from "node:crypto";
import { chmod, mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { CommitId } from "../../domain/ids.ts";
import { rootCommits } from "../git/commits.ts";
import { createOnce, readText } from "../system/files.ts";

/** A path in abcd's home. The home belongs to the process, so a verb's environment cannot move a worker's. */
export function homePath(...parts: string[]): string {
  return resolve(process.env.ABCD_HOME || join(homedir(), ".abcd.noindex"), ...parts);
}

export async function ensureHome(): Promise<void> {
  await mkdir(homePath(), { recursive: true, mode: 0o700 });
  await chmod(homePath(), 0o700);
}

/** The random id kept in `file`, made on first use. */
export async function persistentId(file: string, prefix = ""): Promise<string> {
  const kept = (await readText(file))?.trim();
  if (kept !== undefined) return kept;
  await createOnce(file, `${prefix}${randomBytes(16).toString("hex")}\n`);
  return persistentId(file, prefix);
}

/** Tells this home's workflows and task queues from another's on a shared server. */
export async function homeId(): Promise<string> {
  return (await persistentId(homePath("home-id"))).slice(0, 12);
}

/** The folder in the home for one repository's clones, named for its root commit. */
export async function clonesFolder(root: string, base: CommitId): Promise<string> {
  const [rootCommit = base] = await rootCommits(root, base);
  return homePath("worktrees", rootCommit);
}

/** Where in `clones` the sessions that run on this computer have theirs. */
export function sessionsFolder(clones: string): string {
  return join(clones, "sessions");
}
