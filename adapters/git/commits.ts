import type { Commit, Identity } from "../../domain/commit.ts";
import { CommitId } from "../../domain/ids.ts";
import { decode, utcSeconds } from "../../domain/text.ts";
import { changesAgainstFirstParent } from "./changes.ts";
import { gitFailure } from "./git.ts";
import { ask } from "./known-answers.ts";
import { readObjects } from "./objects.ts";

const LARGEST_COMMIT_BYTES = 64 * 1024 ** 2;

/** What a commit's own object says of it. */
type CommitText = Omit<Commit, "parents" | "paths">;

/**
 * The commits that `git rev-list <revisions> <tips>` names, oldest first. They are read from their objects, so that
 * neither a setting nor any byte of a message changes the answer. `tips` may be more than a command line holds.
 */
export async function readCommits(
  root: string,
  revisions: readonly string[],
  tips: readonly CommitId[] = [],
): Promise<Commit[]> {
  const listed = await revList(root, ["--topo-order", "--reverse", "--parents", ...revisions], tips);
  const commits = listed.flatMap(([id, ...parents]) => (id ? [{ id, parents }] : []));
  const ids = commits.map(({ id }) => id);
  const [texts, changes] = await Promise.all([readCommitTexts(root, ids), changesAgainstFirstParent(root, commits)]);
  const paths = new Map<string, string[]>(ids.map((id) => [id, []]));
  for (const { commit, path } of changes) paths.get(commit)?.push(path);
  return texts.map((text, index) => ({
    parents: commits[index]?.parents ?? [],
    paths: paths.get(text.id) ?? [],
    ...text,
  }));
}

/** These commits, in this order, with one process. */
export async function readCommitTexts(root: string, ids: readonly CommitId[]): Promise<CommitText[]> {
  const objects = await readCommitObjects(root, ids);
  return ids.map((id, index) => {
    const { headers = [], message = "" } = objects[index] ?? {};
    const header = (name: string): string =>
      headers.find((line) => line.startsWith(`${name} `))?.slice(name.length + 1) ?? "";
    return {
      id,
      tree: header("tree"),
      author: identityIn(header("author")),
      committer: identityIn(header("committer")),
      committedAt: timeIn(header("committer")),
      message,
    };
  });
}

/** The last `count` commits along the first parents of `tip`, oldest first. */
export async function readLastCommits(root: string, tip: CommitId, count: number): Promise<CommitText[]> {
  return readCommitTexts(
    root,
    (await revList(root, ["--first-parent", "--reverse", `--max-count=${count}`, tip])).flat(),
  );
}

/** The commits with no parent below `base`, sorted. In a shallow clone these may only be where history was cut. */
export async function rootCommits(root: string, base: CommitId | "--remotes=origin"): Promise<CommitId[]> {
  return (await revList(root, ["--max-parents=0", base])).flat().sort();
}

/** Whether any of these roots only looks like one, because a shallow clone lacks its parents. */
export async function isHistoryCut(root: string, roots: readonly CommitId[]): Promise<boolean> {
  const objects = await readCommitObjects(root, roots);
  return objects.some(({ headers }) => headers.some((line) => line.startsWith("parent ")));
}

export async function revList(
  root: string,
  args: readonly string[],
  tips: readonly CommitId[] = [],
): Promise<CommitId[][]> {
  const input = tips.length > 0 ? `${tips.join("\n")}\n` : undefined;
  const lines = (await ask(root, ["rev-list", ...args, ...(input ? ["--stdin"] : []), "--"], { about: args, input }))
    .split("\n")
    .filter((line) => line !== "");
  return lines.map((line) => line.split(" ").map((id) => CommitId.parse(id)));
}

async function readCommitObjects(
  root: string,
  ids: readonly CommitId[],
): Promise<{ headers: string[]; message: string }[]> {
  return (await readObjects(root, ids, LARGEST_COMMIT_BYTES)).map((object, index) => {
    if (!object?.bytes) throw gitFailure(["cat-file"], `Commit ${ids[index]} is missing, or too large to read.`);
    const text = decode(object.bytes);
    const [head = ""] = text.split("\n\n", 1);
    return { headers: head.split("\n"), message: text.slice(head.length + 2) };
  });
}

function identityIn(header: string): Identity {
  const [name = "", email = ""] = header.split(/[<>]/, 2);
  return { name: name.trim(), email: email.trim() };
}

/** git itself shows a date that it cannot read as the epoch. */
function timeIn(header: string): string {
  const seconds = /^ *(\d{1,11})(?: |$)/.exec(header.slice(header.lastIndexOf(">") + 1))?.[1] ?? 0;
  return utcSeconds(new Date(Number(seconds) * 1000));
}
