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

/** The commits that change something besides the report. */
export function changesMade(commits: readonly Commit[], item: ItemId): Commit[] {
  return commits.filter((commit) => isWork(commit, item) && commit.paths.length > 0);
}

/** Takes all the commits that a branch adds. */
export function requireWithinLimits(commits: readonly Commit[], item: ItemId): void {
  if (commits.length > MAX_COMMITS) throw refusal("too-many-commits", { item, limit: MAX_COMMITS });
  const own = commits.filter((commit) => isWork(commit, item) && commit.parents.length < 2);
  if (own.reduce((count, { paths }) => count + paths.length, 0) > MAX_CHANGED_FILES)
    throw refusal("work-too-large", { item, limit: `${MAX_CHANGED_FILES} changes to files` });
}

/** How many commits change the work after the last that wrote the report. */
export function countAfterReport(commits: readonly Commit[], item: ItemId): number {
  const last = commits.findLastIndex(({ paths }) => paths.includes(reportPath(item)));
  return last < 0 ? 0 : changesMade(commits.slice(last + 1), item).filter(({ parents }) => parents.length === 1).length;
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
