import { loadEmbargo } from "../../adapters/embargo/store.ts";
import { type Change, changesAgainstFirstParent } from "../../adapters/git/changes.ts";
import { readCommits } from "../../adapters/git/commits.ts";
import { git, nulSeparated } from "../../adapters/git/git.ts";
import { changedPaths, diffstat, resolveCommit } from "../../adapters/git/history.ts";
import { readObjects } from "../../adapters/git/objects.ts";
import { requireIdentity } from "../../adapters/git/own-commits.ts";
import { rewriteCommits } from "../../adapters/git/replay.ts";
import { handedBackRef } from "../../adapters/origin/reports.ts";
import { scanCommits } from "../../adapters/scan/commits.ts";
import { adoptedMessage, needsAdoption, withoutTraces } from "../../domain/adoption.ts";
import { requireAttribution } from "../../domain/attribution.ts";
import {
  countAfterReport,
  MAX_COMMITS,
  requireNoForbiddenPath,
  requireScannable,
  requireWithinLimits,
} from "../../domain/collect.ts";
import type { Commit } from "../../domain/commit.ts";
import type { Config } from "../../domain/config.ts";
import { noteOnAdoption, noteOnLaterCommits, SKIP_CI_REMOVED } from "../../domain/hand-off/notes.ts";
import type { CommitId } from "../../domain/ids.ts";
import { findCollision } from "../../domain/path-folding.ts";
import { refusal } from "../../domain/refusal.ts";
import { describeFindings, isHigh } from "../../domain/scan/finding.ts";
import { withoutSkipCi } from "../../domain/skip-ci.ts";
import { toolingAmong, toolingIn } from "../../domain/tooling.ts";
import { type TidyWork, tidyWork, type UntidyBranch } from "./tidy.ts";

export interface WorkToCollect extends UntidyBranch {
  readonly branch: string;
  readonly tip: CommitId;
  readonly config: Config;
  readonly allowToolingChanges: boolean;
  readonly adopt?: boolean;
}

const DIFFSTAT_MAX_PATHS = 2000;

/** The branch's work that `taken` lack, made fit to land, if every rule lets it. It moves no ref. */
export async function checkWorkCommits(
  root: string,
  handedBack: WorkToCollect,
  taken: readonly CommitId[] = [],
): Promise<Pick<TidyWork, "work" | "notes">> {
  const { item, tip, base, config } = handedBack;
  // A landing branch may hold people's own commits and merges, which are not the agent's to answer for.
  const range = [tip, "--not", base, ...handedBack.earlierBases, ...taken];
  const commits = await readCommits(root, ["--first-parent", `--max-count=${MAX_COMMITS + 1}`, ...range]);
  requireWithinLimits(commits, item);
  const tidy = await tidyWork(root, handedBack, commits);
  const isAdopted = handedBack.adopt || config.attribution === "adopt";
  const { work, notes } = await letCiRun(root, isAdopted ? await adoptWork(root, handedBack, tidy) : tidy);
  for (const commit of work) requireNoForbiddenPath(commit, item);
  // All of it may be on the pushed landing branch already.
  if (work.length === 0 && taken.length === 0) throw refusal("no-work", { item });

  // What is left out does not land, but it is on origin, and the person must hear of a secret there.
  const empty = commits.filter(({ parents, paths }) => parents.length === 1 && paths.length === 0);
  const replaced = [...(tidy.isFlattened ? tidy.originals : []), ...empty].map((commit) => ({
    ...commit,
    message: withoutTraces(commit.message),
  }));
  const changes = await changesAgainstFirstParent(root, work);
  requireScannable(await sizesWritten(root, [...changes, ...(await changesAgainstFirstParent(root, replaced))]), item);
  const head = work.at(-1)?.id ?? tip;
  const scanning = { tip: head, allow: config.scan.allow, embargo: await loadEmbargo(root, base) };
  const high = (await scanCommits(root, [...replaced, ...work], scanning)).filter(isHigh);
  if (!isAdopted) requireOwnOrAdoptable(tidy.originals, handedBack);
  requireOwnOrAdoptable(work, handedBack);
  if (high.length > 0) throw refusal("secret-in-work", { item }, describeFindings(high));
  await requireApproval(root, handedBack, toolingIn(changes, config), work[0]?.parents[0] ?? base, head);
  const later = countAfterReport(commits, item);
  return { work, notes: [...notes, ...(later > 0 ? [noteOnLaterCommits(later)] : [])] };
}

/** Remakes under the person's name each commit that is not theirs, or breaks the attribution rule. */
async function adoptWork(root: string, { item, branch, tip }: WorkToCollect, tidy: TidyWork): Promise<TidyWork> {
  const [author, committer] = [await requireIdentity(root, "author"), await requireIdentity(root, "committer")];
  const foreign = tidy.work.filter((commit) => needsAdoption(commit, author));
  const host = /^(?!abcd-wip\/)([^/]+)\//.exec(branch)?.[1] ?? "Agent";
  const copies = await rewriteCommits({ root, committer }, tidy.work, (commit) =>
    foreign.includes(commit) ? { message: adoptedMessage(commit, author, host), author } : undefined,
  );
  const [head, fork] = [[...copies.values()].at(-1), tidy.work[0]?.parents[0]];
  if (!head) return tidy;
  const note = noteOnAdoption(foreign.length, handedBackRef(item, tip));
  return { ...tidy, work: await readCommits(root, [head, `^${fork}`]), notes: [...tidy.notes, note] };
}

/** An agent may copy the mark from abcd's own commits. On the default branch it would stop the repository's CI. */
async function letCiRun(root: string, tidy: TidyWork): Promise<TidyWork> {
  if (!tidy.work.some(({ message }) => withoutSkipCi(message) !== undefined)) return tidy;
  const copies = await rewriteCommits(
    { root, committer: await requireIdentity(root, "committer") },
    tidy.work,
    (commit) => {
      const message = withoutSkipCi(commit.message);
      return message === undefined ? undefined : { message };
    },
  );
  const work = await readCommits(root, [`${[...copies.values()].at(-1)}`, `^${tidy.work[0]?.parents[0]}`]);
  return { ...tidy, work, notes: [...tidy.notes, SKIP_CI_REMOVED] };
}

/** The person cannot amend a session's commits, so the refusal names their way out. */
function requireOwnOrAdoptable(commits: readonly Commit[], { item, config }: WorkToCollect): void {
  const fix = `Remake them under your name with \`abcd collect ${item} --adopt\`. "attribution": "adopt" in the configuration always does.`;
  requireAttribution(commits, config.attribution, fix);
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
  const { item, branch, tip, allowToolingChanges } = handedBack;
  if (allowToolingChanges || tooling.length === 0) return;
  const stat = await diffstat(root, from, to, tooling.length > DIFFSTAT_MAX_PATHS ? [] : tooling);
  // A change that a later commit undoes has no diffstat, yet it would land in the history.
  const isOnOrigin = (await resolveCommit(root, `refs/remotes/origin/${branch}`)) === tip;
  throw refusal(
    "tooling-changed",
    { item, branch: isOnOrigin ? `origin/${branch}` : handedBackRef(item, tip) },
    stat || tooling.join("\n"),
  );
}
