import type { CommitId } from "../../domain/ids.ts";
import { revList } from "./commits.ts";
import { git, gitIfAny } from "./git.ts";

/** The default branch along its first parents, since some commits. */
export interface Mainline {
  /** Oldest first. */
  readonly commits: readonly { readonly id: CommitId; readonly parents: readonly CommitId[] }[];
  /** The position of the first commit that `fork` does not descend from. */
  firstAfter(fork: CommitId): Promise<number>;
  /** For a commit that the default branch has: it came in through a merge. */
  isMergedIn(fork: CommitId): boolean;
}

const MOST_COMMITS = 10_000;

export async function readMainline(root: string, base: CommitId, forks: readonly CommitId[]): Promise<Mainline> {
  const distinct = [...new Set(forks)];
  const oldest = distinct.length === 1 ? distinct[0] : await gitIfAny(root, ["merge-base", "--octopus", ...distinct]);
  const range = ["--first-parent", `--max-count=${MOST_COMMITS}`, base];
  const listed =
    oldest === base ? [] : await revList(root, ["--reverse", "--parents", ...range, ...(oldest ? [`^${oldest}`] : [])]);
  const commits = listed.flatMap(([id, ...parents]) => (id ? [{ id, parents }] : []));
  const onLine = new Map(
    [commits[0] ? commits[0].parents[0] : base, ...commits.map(({ id }) => id)].map((id, next) => [id, next]),
  );
  return {
    commits,
    firstAfter: async (fork) =>
      onLine.get(fork) ?? commits.length - Number(await git(root, ["rev-list", "--count", ...range, `^${fork}`, "--"])),
    isMergedIn: (fork) => commits.length < MOST_COMMITS && !onLine.has(fork),
  };
}
