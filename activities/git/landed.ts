import { isWork } from "../../domain/collect.ts";
import type { Commit } from "../../domain/commit.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import {
  type Candidate,
  candidatesFor,
  changesNothing,
  type Edit,
  isReverted,
  type Landed,
} from "../../domain/landed.ts";
import { REPORTS_FOLDER } from "../../domain/paths.ts";
import { changesAgainstFirstParent } from "./changes.ts";
import { readCommits } from "./commits.ts";
import { type Mainline, readMainline } from "./mainline.ts";
import { trialMerges } from "./trial-merges.ts";

export interface Work {
  readonly item: ItemId;
  /** A work-in-progress branch's tip, or a landing commit. */
  readonly tip: CommitId;
  /** Where its session began, if its report says. */
  readonly base?: CommitId;
  /** The item's record is finished at the tip. A session never begins from such a commit. */
  readonly isResolved?: boolean;
}

/** A work's own commits, newest first, and the commit below them. */
interface Branch extends Work {
  readonly commits: readonly Commit[];
  readonly fork: CommitId;
}

interface Search {
  readonly tip: CommitId;
  readonly paths: readonly string[];
  readonly edits: readonly Edit[];
  readonly candidates: readonly Candidate[];
}

const MOST_TRIAL_MERGES = 50;

/**
 * The tips whose work the default branch holds: as those very commits, or as a tree that a merge of the work would not
 * change. A tip that is left out has not landed, or may not have. A fixed number of processes serves any number of tips.
 */
export async function landedAmong(
  root: string,
  base: CommitId,
  works: readonly Work[],
): Promise<Map<CommitId, Landed>> {
  if (works.length === 0) return new Map();
  const tips = works.map(({ tip }) => tip);
  const ahead = new Map((await readCommits(root, ["--first-parent", `^${base}`], tips)).map((each) => [each.id, each]));
  const landed = new Map<CommitId, Landed>(tips.flatMap((tip) => (ahead.has(tip) ? [] : [[tip, "landed"]])));
  const branches = works.flatMap((work) => (ahead.has(work.tip) ? branchOf(work, ahead) : []));
  if (branches.length === 0) return landed;

  const mainline = await readMainline(
    root,
    base,
    branches.map(({ fork }) => fork),
  );
  for (const branch of branches)
    if (branch.commits.length === 0 && !ahead.has(branch.fork) && isForkItsWork(branch, mainline))
      landed.set(branch.tip, "landed");

  const searches = await searchesFor(root, branches, mainline);
  const arrivals = await findArrivals(root, base, searches, mainline);
  for (const { tip } of arrivals.keys()) landed.set(tip, "landed");

  const suspects = [...arrivals].flatMap(([search, position]) => (isAllEditedAfter(search, position) ? [search] : []));
  const today = await trialMerges(
    root,
    suspects.map(({ tip }) => ({ into: base, work: tip })),
  );
  for (const [index, { tip, paths }] of suspects.entries())
    if (today[index] && isReverted(today[index], paths.length)) landed.set(tip, "reverted");
  return landed;
}

function branchOf(work: Work, ahead: ReadonlyMap<CommitId, Commit>): Branch[] {
  const commits: Commit[] = [];
  let fork: CommitId | undefined = work.tip;
  for (let commit = ahead.get(fork); commit && fork !== work.base; commit = fork && ahead.get(fork)) {
    if (isWork(commit, work.item)) commits.push(commit);
    fork = commit.parents[0];
  }
  return fork ? [{ ...work, commits, fork }] : [];
}

/** Only a report is ahead of the default branch. Either the commits below it were merged, or the session made none. */
function isForkItsWork({ base, fork, isResolved }: Branch, mainline: Mainline): boolean {
  return base ? base !== fork : isResolved === true || mainline.isMergedIn(fork);
}

async function searchesFor(root: string, branches: readonly Branch[], mainline: Mainline): Promise<Search[]> {
  const working = branches.filter(({ commits }) => commits.some(({ parents }) => parents.length === 1));
  if (working.length === 0 || mainline.commits.length === 0) return [];
  const [own, theirs] = await Promise.all([
    changesAgainstFirstParent(
      root,
      working.map(({ tip, fork }) => ({ id: tip, parents: [fork] })),
    ),
    changesAgainstFirstParent(root, mainline.commits),
  ]);
  const entriesOf = new Map<string, Map<string, string>>(working.map(({ tip }) => [tip, new Map()]));
  const editsOf = new Map<string, Edit[]>();
  for (const { commit, path, entry } of own.filter(({ path }) => !path.startsWith(`${REPORTS_FOLDER}/`))) {
    entriesOf.get(commit)?.set(path, entry);
    editsOf.set(path, []);
  }
  const positions = new Map<string, number>(mainline.commits.map(({ id }, position) => [id, position]));
  for (const { commit, path, entry } of theirs)
    editsOf.get(path)?.push({ position: positions.get(commit) ?? 0, path, entry });

  const searches: Search[] = [];
  for (const { tip, fork } of working) {
    const entries = entriesOf.get(tip) ?? new Map<string, string>();
    const first = await mainline.firstAfter(fork);
    const paths = [...entries.keys()];
    const edits = paths.flatMap((path) => editsOf.get(path) ?? []).filter(({ position }) => position >= first);
    const candidates = candidatesFor(entries, edits);
    if (candidates.length > 0) searches.push({ tip, paths, edits, candidates });
  }
  return searches;
}

/** For each search that finds one, the position of a commit that holds the work. */
async function findArrivals(
  root: string,
  base: CommitId,
  searches: readonly Search[],
  { commits }: Mainline,
): Promise<Map<Search, number>> {
  const arrivals = new Map<Search, number>();
  for (const search of searches) {
    const exact = search.candidates.find(({ isExact }) => isExact);
    if (exact) arrivals.set(search, exact.position);
  }
  // The first candidate is nearly always the one. Today's commit is tried too, since the files may have been renamed.
  for (const [from, to, more] of [
    [0, 1, []],
    [1, MOST_TRIAL_MERGES, [commits.length - 1]],
  ] as const) {
    const tries = searches
      .filter((search) => !arrivals.has(search))
      .flatMap((search) =>
        [...search.candidates.slice(from, to).map(({ position }) => position), ...more].map((position) => ({
          search,
          position,
          into: commits[position]?.id ?? base,
          work: search.tip,
        })),
      );
    const merges = await trialMerges(root, tries);
    for (const [index, { search, position }] of tries.entries())
      if (merges[index] && changesNothing(merges[index]) && !arrivals.has(search)) arrivals.set(search, position);
  }
  return arrivals;
}

function isAllEditedAfter({ paths, edits }: Search, arrival: number): boolean {
  return new Set(edits.flatMap(({ position, path }) => (position > arrival ? [path] : []))).size === paths.length;
}
