import { isWork } from "../../domain/collect.ts";
import type { Commit } from "../../domain/commit.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import {
  type Candidate,
  candidatesFor,
  changesNothing,
  type Edit,
  endsReverted,
  type Landed,
} from "../../domain/landed.ts";
import { REPORTS_FOLDER } from "../../domain/paths.ts";
import { changesAgainstFirstParent } from "./changes.ts";
import { readCommits } from "./commits.ts";
import { type Mainline, readMainline } from "./mainline.ts";
import { commitOwn } from "./own-commits.ts";
import { trialMerges } from "./trial-merges.ts";

export interface Work {
  readonly item: ItemId;
  /** A work branch's tip, or a landing commit. */
  readonly tip: CommitId;
  /** The commit of the default branch that it was built on, where that is known. */
  readonly base?: CommitId;
  /** The item's record is finished at the tip. A session never begins from such a commit. */
  readonly isResolved?: boolean;
}

/** Work with the commit below it. */
interface Branch extends Work {
  readonly hasWork: boolean;
  /** The default branch has its very commits. */
  readonly isMerged: boolean;
  readonly fork: CommitId;
}

interface Search {
  readonly tip: CommitId;
  readonly fork: CommitId;
  readonly paths: readonly string[];
  readonly edits: readonly Edit[];
  readonly candidates: readonly Candidate[];
}

type TryMerges = (tries: Parameters<typeof trialMerges>[2]) => ReturnType<typeof trialMerges>;

const MOST_TRIAL_MERGES = 50;

/**
 * The tips whose work the default branch holds: as those very commits, or as a tree that a merge of the work would not
 * change. A tip that is left out has not landed, or may not have: `onDoubt` hears of it when git could not make a trial merge.
 * A fixed number of processes serves any number of tips.
 */
export async function landedAmong(
  root: string,
  base: CommitId,
  works: readonly Work[],
  onDoubt?: () => void,
): Promise<Map<CommitId, Landed>> {
  if (works.length === 0) return new Map();
  const tips = works.map(({ tip }) => tip);
  const ahead = new Map((await readCommits(root, ["--first-parent", `^${base}`], tips)).map((each) => [each.id, each]));
  const landed = new Map<CommitId, Landed>(tips.flatMap((tip) => (ahead.has(tip) ? [] : [[tip, "landed"]])));
  const branches = works.flatMap((work) => branchOf(work, ahead));
  if (branches.length === 0) return landed;
  const mainline = await readMainline(
    root,
    base,
    branches.map(({ fork }) => fork),
  );
  for (const { tip, fork, hasWork, isMerged, isResolved, base: builtOn } of branches) {
    // Where a report alone is ahead and names no base, either the commits below it were merged, or the session made none.
    if (isMerged || (!hasWork && !builtOn && (isResolved || mainline.isMergedIn(fork)))) landed.set(tip, "landed");
  }

  const tryMerges: TryMerges = async (tries) => {
    const merges = await trialMerges(root, base, tries);
    if (merges.length < tries.length) onDoubt?.();
    return merges;
  };
  const arrivals = await findArrivals(tryMerges, base, await searchesFor(root, branches, mainline), mainline);
  for (const { tip } of arrivals.keys()) landed.set(tip, "landed");
  for (const tip of await revertedAmong(root, tryMerges, arrivals, mainline)) landed.set(tip, "reverted");
  return landed;
}

/** Nothing for work that is merged, and of which it is not known where it began. */
function branchOf(work: Work, ahead: ReadonlyMap<CommitId, Commit>): Branch[] {
  let hasOwnCommits = false;
  let fork: CommitId | undefined = work.tip;
  for (let commit = ahead.get(fork); commit && fork !== work.base; commit = fork && ahead.get(fork)) {
    hasOwnCommits ||= commit.parents.length === 1 && isWork(commit, work.item);
    fork = commit.parents[0];
  }
  if (!fork) return [];
  if (!hasOwnCommits && work.base && work.base !== fork && !ahead.has(fork))
    return [{ ...work, fork: work.base, hasWork: true, isMerged: true }];
  return ahead.has(work.tip) ? [{ ...work, fork, hasWork: hasOwnCommits, isMerged: false }] : [];
}

async function searchesFor(root: string, branches: readonly Branch[], mainline: Mainline): Promise<Search[]> {
  const working = branches.filter(({ hasWork }) => hasWork);
  if (working.length === 0 || mainline.commits.length === 0) return [];
  const spans = working.map(({ tip, fork }) => ({ id: tip, parents: [fork] }));
  const [own = [], theirs = []] = await Promise.all(
    [spans, mainline.commits].map((commits) => changesAgainstFirstParent(root, commits)),
  );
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
    if (candidates.length > 0) searches.push({ tip, fork, paths, edits, candidates });
  }
  return searches;
}

/** For each search that finds one, the position of a commit that holds the work. */
async function findArrivals(
  tryMerges: TryMerges,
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
          fork: search.fork,
        })),
      );
    const merges = await tryMerges(tries);
    for (const [index, { search, position }] of tries.entries())
      if (merges[index] && changesNothing(merges[index]) && !arrivals.has(search)) arrivals.set(search, position);
  }
  return arrivals;
}

/** Only work whose every path has changed again since it arrived can have been reverted. */
async function revertedAmong(
  root: string,
  tryMerges: TryMerges,
  arrivals: ReadonlyMap<Search, number>,
  { commits }: Mainline,
): Promise<CommitId[]> {
  const reverted: CommitId[] = [];
  for (const [{ tip, fork, paths, edits }, arrival] of arrivals) {
    const later = candidatesFor(
      new Map(paths.map((path) => [path, ""])),
      edits.filter(({ position }) => position > arrival),
    );
    if (later.length === 0) continue;
    // git would see nothing to merge in commits that it has merged before, so the work is made one new commit.
    const work = await commitOwn(root, `${tip}^{tree}`, [fork], "A trial\n");
    const positions = [...later.slice(0, MOST_TRIAL_MERGES).map(({ position }) => position), commits.length - 1];
    const merges = await tryMerges(
      positions.flatMap((position) => (commits[position] ? [{ into: commits[position].id, work, fork }] : [])),
    );
    if (endsReverted(merges, paths.length)) reverted.push(tip);
  }
  return reverted;
}
