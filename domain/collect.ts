import type { Commit } from "./commit.ts";
import { shortId } from "./commit.ts";
import type { ItemId } from "./ids.ts";
import { foldPath, isWithin } from "./path-folding.ts";
import { LOCAL_FOLDER, REPORTS_FOLDER, reportPath } from "./paths.ts";
import { refusal } from "./refusal.ts";

export const MAX_COMMITS = 1000;
const MAX_CHANGED_FILES = 100_000;
const MAX_WORK_MIB = 500;

/** A merge that changes nothing. It lets a branch go on from another base without a force push. */
function isStartCommit({ parents, paths }: Commit): boolean {
  return parents.length === 2 && paths.length === 0;
}

export function isReportCommit({ parents, paths }: Commit, item: ItemId): boolean {
  return parents.length === 1 && paths.length === 1 && paths[0] === reportPath(item);
}

export function isWork(commit: Commit, item: ItemId): boolean {
  return !isStartCommit(commit) && !isReportCommit(commit, item);
}

/**
 * The commits to land, given a branch's first parents, oldest first. Refuses a branch of any other shape.
 * There may be none only when `isGrowing`: all the work may be on the pushed landing branch already.
 */
export function workToCollect(commits: readonly Commit[], item: ItemId, isGrowing = false): Commit[] {
  if (commits.length > MAX_COMMITS) throw refusal("too-many-commits", { item, limit: MAX_COMMITS });
  const last = commits.findLast((commit) => !isStartCommit(commit));
  if (last && !isReportCommit(last, item)) throw refusal("tip-not-report", { item });
  const work = commits.filter((commit) => isWork(commit, item));
  if (work.reduce((count, { paths }) => count + paths.length, 0) > MAX_CHANGED_FILES)
    throw refusal("work-too-large", { item, limit: `${MAX_CHANGED_FILES} changes to files` });
  for (const commit of work) {
    if (commit.parents.length > 1) throw refusal("merge-in-work", { item, commit: shortId(commit.id) });
    requireNoForbiddenPath(commit, item);
  }
  if (!isGrowing && work.every(({ paths }) => paths.length === 0)) throw refusal("no-work", { item });
  return work;
}

export function requireNoForbiddenPath({ id, paths }: Pick<Commit, "id" | "paths">, item: ItemId): void {
  const folder = [REPORTS_FOLDER, LOCAL_FOLDER].find((own) => paths.some((path) => isWithin(foldPath(path), own)));
  if (folder) throw refusal("forbidden-path", { item, commit: shortId(id), folder });
}

/** Takes the size of each version of a file that the work writes. The scanner reads every one whole. */
export function requireScannable(sizesInBytes: readonly number[], item: ItemId): void {
  if (sizesInBytes.reduce((sum, size) => sum + size, 0) > MAX_WORK_MIB * 1024 ** 2)
    throw refusal("work-too-large", { item, limit: `${MAX_WORK_MIB} MiB of changed files` });
}
