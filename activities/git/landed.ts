import { execa } from "execa";
import { isWork } from "../../domain/collect.ts";
import type { Commit } from "../../domain/commit.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { readCommits } from "./commits.ts";
import { gitEnvironment } from "./git.ts";
import { readObjects } from "./objects.ts";

export interface Work {
  readonly item: ItemId;
  /** A work-in-progress branch's tip, or a landing commit. */
  readonly tip: CommitId;
}

const SEARCHED_COMMITS = 2000;
const CLOCK_SKEW_MS = 24 * 60 * 60 * 1000;
const PATCHES = ["diff-tree", "--stdin", "-r", "-p", "-U0", "--no-renames", "--full-index"];

/**
 * The tips whose work is on the default branch: merged, or there as the same change under other commit ids,
 * whether commit by commit (a rebase) or all in one (a squash). A fixed number of processes serves any number of tips.
 */
export async function landedAmong(root: string, base: CommitId, works: readonly Work[]): Promise<Set<CommitId>> {
  if (works.length === 0) return new Set();
  const byId = await commitsAhead(root, base, works);
  const landed = new Set(works.filter(({ tip }) => !byId.has(tip)).map(({ tip }) => tip));
  const branches = works.map((each) => ({ tip: each.tip, work: workOf(byId, each) }));
  const allWork = branches.flatMap(({ work }) => work);
  if (allWork.length === 0) return landed;

  const oldestMs = allWork.reduce((oldest, { committedAt }) => Math.min(oldest, Date.parse(committedAt)), Date.now());
  const since = `--since=${new Date(oldestMs - CLOCK_SKEW_MS).toISOString()}`;
  const touched = new Set(allWork.flatMap(({ paths }) => paths));
  const onDefault = (
    await readCommits(root, ["--first-parent", `--max-count=${SEARCHED_COMMITS}`, since, base])
  ).filter(({ parents, paths }) => parents.length > 0 && paths.some((path) => touched.has(path)));
  const landedChanges = new Set(
    (
      await patchIds(
        root,
        onDefault.map(({ id, parents }) => `${id} ${parents[0]}`),
      )
    ).values(),
  );
  if (landedChanges.size === 0) return landed;

  const each = await patchIds(
    root,
    allWork.map(({ id }) => id),
  );
  const whole = await patchIds(
    root,
    branches.flatMap(({ work }) => (work[0] ? [`${work[0].id} ${work.at(-1)?.parents[0]}`] : [])),
  );
  for (const { tip, work } of branches) {
    const isThere = (patch: string | undefined): boolean => patch !== undefined && landedChanges.has(patch);
    if (work[0] && (isThere(whole.get(work[0].id)) || work.every(({ id }) => isThere(each.get(id))))) landed.add(tip);
  }
  return landed;
}

/**
 * The tips for which a file that has landed can vouch. The work must have changed that file itself, and its last change
 * must not be plainly missing, as it is when one of its files is still as it was before.
 */
export async function vouchedAmong(
  root: string,
  base: CommitId,
  works: readonly (Work & { readonly voucher: string })[],
): Promise<Set<CommitId>> {
  if (works.length === 0) return new Set();
  const byId = await commitsAhead(root, base, works);
  const own = works.filter((work) => workOf(byId, work).some(({ paths }) => paths.includes(work.voucher)));
  const changes = own.flatMap((work) => {
    const [last] = workOf(byId, work);
    const paths = last?.paths.filter((path) => !path.includes("\n")) ?? [];
    return paths.map((path) => ({
      tip: work.tip,
      versions: [`${last?.id}^`, last?.id, base].map((at) => `${at}:${path}`),
    }));
  });
  const blobs = await readObjects(
    root,
    changes.flatMap(({ versions }) => versions),
    0,
  );
  const vouched = new Set(own.map(({ tip }) => tip));
  for (const [index, { tip }] of changes.entries()) {
    const [before, after, today] = blobs.slice(3 * index, 3 * index + 3).map((blob) => blob?.id);
    if (today === before && today !== after) vouched.delete(tip);
  }
  return vouched;
}

async function commitsAhead(root: string, base: CommitId, works: readonly Work[]): Promise<Map<CommitId, Commit>> {
  const tips = works.map(({ tip }) => tip);
  return new Map((await readCommits(root, ["--first-parent", `^${base}`], tips)).map((commit) => [commit.id, commit]));
}

function workOf(commits: ReadonlyMap<CommitId, Commit>, { item, tip }: Work): Commit[] {
  return firstParents(commits, tip).filter((commit) => isWork(commit, item) && commit.paths.length > 0);
}

/** Newest first. */
function firstParents(commits: ReadonlyMap<CommitId, Commit>, tip: CommitId): Commit[] {
  const chain: Commit[] = [];
  for (let commit = commits.get(tip); commit; commit = commit.parents[0] && commits.get(commit.parents[0]))
    chain.push(commit);
  return chain;
}

/** Each line is a commit, then optionally the commit to compare it with. Gives each one's patch id. */
async function patchIds(root: string, lines: readonly string[]): Promise<Map<string, string>> {
  if (lines.length === 0) return new Map();
  const options = { cwd: root, env: gitEnvironment(), extendEnv: false };
  const { stdout } = await execa("git", PATCHES, { ...options, input: `${lines.join("\n")}\n`, buffer: false }).pipe(
    "git",
    ["patch-id", "--stable"],
    options,
  );
  return new Map([...stdout.matchAll(/^(\w+) (\w+)$/gm)].map(([, patch = "", commit = ""]) => [commit, patch]));
}
