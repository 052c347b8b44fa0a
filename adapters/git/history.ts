import { isWork } from "../../domain/collect.ts";
import { CommitId, type ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { readCommits, readCommitTexts } from "./commits.ts";
import { git, gitFailure, gitIfAny, nulSeparated, tryGit } from "./git.ts";
import { ask } from "./known-answers.ts";

export async function resolveCommit(root: string, name: string): Promise<CommitId | undefined> {
  const id = await gitIfAny(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`]);
  return id === undefined ? undefined : CommitId.parse(id);
}

export async function isAncestor(root: string, ancestor: CommitId, descendant: CommitId): Promise<boolean> {
  const about = [ancestor, "--not", descendant];
  return ancestor === descendant || (await ask(root, ["rev-list", "--count", ...about], { about })) === "0";
}

export async function changedPaths(root: string, from: string, to: string, filter = "ADMT"): Promise<string[]> {
  const args = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", `--diff-filter=${filter}`, from, to];
  return nulSeparated(await ask(root, args, { about: [from, to] }));
}

/** Every changed file with its full name, however many there are. */
export async function diffstat(
  root: string,
  from: string,
  to: CommitId,
  paths: readonly string[] = [],
  without?: string,
): Promise<string> {
  const format = ["--stat=4096", "--stat-graph-width=20", "--compact-summary"];
  const args = [
    "diff-tree",
    "-r",
    "-M",
    ...format,
    from,
    to,
    "--",
    ...paths.map((path) => `:(literal)${path}`),
    ...(without ? [`:(exclude)${without}`] : []),
  ];
  return git(root, args, { config: ["core.quotePath=false"] });
}

/** Undefined for commits that share no history. */
export async function mergeBase(root: string, one: CommitId, other: CommitId): Promise<CommitId | undefined> {
  return one === other ? one : CommitId.optional().parse(await gitIfAny(root, ["merge-base", one, other]));
}

/** Where `commit` left the history of `base`. */
export async function forkPoint(root: string, base: CommitId, commit: CommitId): Promise<CommitId> {
  return (await mergeBase(root, base, commit)) ?? base;
}

export async function treeOf(root: string, commit: CommitId): Promise<string> {
  const [{ tree } = {}] = await readCommitTexts(root, [commit]);
  if (!tree) throw gitFailure(["cat-file"], `${commit} is no commit.`);
  return tree;
}

/** The refs in a folder of refs, by the rest of their names. */
export async function readRefs(root: string, prefix: string): Promise<Map<string, CommitId>> {
  const listing = await git(root, ["for-each-ref", "--format=%(refname) %(objectname)", prefix]);
  return new Map(
    [...listing.matchAll(/^(\S+) (\S+)$/gm)].map(([, ref = "", id]) => [ref.slice(prefix.length), CommitId.parse(id)]),
  );
}

/** The last commit under `tip` that this clone has ever seen on the default branch, unless that is today's. */
export async function rememberedBase(
  root: string,
  { defaultBranch, base: today }: { readonly defaultBranch: string; readonly base: CommitId },
  tip: CommitId,
  item: ItemId,
): Promise<CommitId[]> {
  const { stdout } = await tryGit(root, ["merge-base", "--fork-point", `refs/remotes/origin/${defaultBranch}`, tip]);
  const base = CommitId.safeParse(stdout.trim()).data;
  if (!base || base === today) return [];
  // With no work above it, it is the work itself, which was pushed and then taken back.
  return (await readCommits(root, ["--first-parent", tip, `^${base}`])).some((commit) => isWork(commit, item))
    ? [base]
    : [];
}

const LARGEST_PATCH_MIB = 256;

/** The changes between two commits, as git printed them: a patch holds its files' bytes, which need not be text. */
export async function readPatch(
  root: string,
  from: CommitId,
  to: CommitId,
  { without, binary }: { readonly without: string; readonly binary: boolean },
): Promise<Buffer> {
  // Plumbing, so that no diff driver runs on an agent's files.
  const args = ["diff-tree", "-p", "-M", "--ignore-submodules=none", ...(binary ? ["--binary"] : []), from, to];
  const options = { config: ["core.quotePath=false"], maxBytes: LARGEST_PATCH_MIB * 1024 ** 2 };
  const { exitCode, isCutShort, bytes, stderr } = await tryGit(root, [...args, "--", `:(exclude)${without}`], options);
  if (isCutShort) throw refusal("diff-too-large", { limit: LARGEST_PATCH_MIB, from, to });
  if (exitCode !== 0) throw gitFailure(args, stderr);
  return bytes;
}
