import { loadEmbargo } from "../../adapters/embargo/store.ts";
import { type Change, changesAgainstFirstParent } from "../../adapters/git/changes.ts";
import { readCommits } from "../../adapters/git/commits.ts";
import { git, nulSeparated } from "../../adapters/git/git.ts";
import { changedPaths, diffstat } from "../../adapters/git/history.ts";
import { readObjects } from "../../adapters/git/objects.ts";
import { scanCommits } from "../../adapters/scan/commits.ts";
import { requireAttribution } from "../../domain/attribution.ts";
import { MAX_COMMITS, requireScannable, workToCollect } from "../../domain/collect.ts";
import type { Commit } from "../../domain/commit.ts";
import type { Config } from "../../domain/config.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { findCollision } from "../../domain/path-folding.ts";
import { refusal } from "../../domain/refusal.ts";
import { describeFindings, isHigh } from "../../domain/scan/finding.ts";
import { toolingAmong, toolingIn } from "../../domain/tooling.ts";

export interface WorkToCollect {
  readonly item: ItemId;
  readonly branch: string;
  readonly tip: CommitId;
  /** Origin's default branch today. */
  readonly base: CommitId;
  /** Where it has been, at the session's start among other times. */
  readonly earlierBases: readonly CommitId[];
  readonly config: Config;
  readonly allowToolingChanges: boolean;
}

const DIFFSTAT_MAX_PATHS = 2000;

/** The branch's work commits that `taken` lack, oldest first, if every rule lets them land. Makes nothing. */
export async function checkWorkCommits(
  root: string,
  handedBack: WorkToCollect,
  taken: readonly CommitId[] = [],
): Promise<Commit[]> {
  const { item, tip, base, config } = handedBack;
  // A landing branch may hold people's own commits and merges, which are not the agent's to answer for.
  const range = [tip, "--not", base, ...handedBack.earlierBases, ...taken];
  const commits = await readCommits(root, ["--first-parent", `--max-count=${MAX_COMMITS + 1}`, ...range]);
  const work = workToCollect(commits, item, taken.length > 0);
  const changes = await changesAgainstFirstParent(root, work);
  requireScannable(await sizesWritten(root, changes), item);
  const findings = await scanCommits(root, work, {
    tip,
    allow: config.scan.allow,
    embargo: await loadEmbargo(root, base),
  });
  const high = findings.filter(isHigh);
  requireAttribution(work, config.attribution);
  if (high.length > 0) throw refusal("secret-in-work", { item }, describeFindings(high));
  await requireApproval(root, handedBack, toolingIn(changes, config), work[0]?.parents[0] ?? base, tip);
  return work;
}

async function sizesWritten(root: string, changes: readonly Change[]): Promise<number[]> {
  const blobs = new Set(changes.flatMap(({ blob }) => blob ?? []));
  return (await readObjects(root, [...blobs], 0)).map((object) => object?.sizeBytes ?? 0);
}

/** The rules that only the built tree can answer. A cherry-pick follows renames, so it can change a path that no commit named. */
export async function checkLandingTree(
  clone: string,
  handedBack: WorkToCollect,
  commit: CommitId,
  approved: ReadonlySet<string>,
): Promise<void> {
  const { item, base } = handedBack;
  const [changed, added, tree] = await Promise.all([
    changedPaths(clone, base, commit),
    changedPaths(clone, base, commit, "A"),
    git(clone, ["ls-tree", "-r", "-z", "--name-only", commit]).then(nulSeparated),
  ]);
  if (changed.length === 0) throw refusal("no-work", { item });
  const collision = findCollision(added, tree);
  if (collision) throw refusal("path-collision", { item }, collision.map((path) => JSON.stringify(path)).join(" and "));
  await requireApproval(
    clone,
    handedBack,
    toolingAmong(
      changed.filter((path) => !approved.has(path)),
      handedBack.config,
    ),
    base,
    commit,
  );
}

async function requireApproval(
  root: string,
  handedBack: WorkToCollect,
  tooling: readonly string[],
  from: CommitId,
  to: CommitId,
): Promise<void> {
  const { item, branch, allowToolingChanges } = handedBack;
  if (allowToolingChanges || tooling.length === 0) return;
  const stat = await diffstat(root, from, to, tooling.length > DIFFSTAT_MAX_PATHS ? [] : tooling);
  // A change that a later commit undoes has no diffstat, yet it would land in the history.
  throw refusal("tooling-changed", { item, branch: `origin/${branch}` }, stat || tooling.join("\n"));
}
