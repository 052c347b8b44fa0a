import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { basename, dirname } from "node:path";
import * as z from "zod";
import type { Commit } from "../../domain/commit.ts";
import { shortId, squashedMessage } from "../../domain/commit.ts";
import { CommitId, ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { listSome } from "../../domain/text.ts";
import type { Checkout } from "../git/checkout.ts";
import { git, gitFailure, nulSeparated, tryGit } from "../git/git.ts";
import { forkPoint, resolveCommit, treeOf } from "../git/history.ts";
import { applyChange } from "../git/merge.ts";
import type { Replayed, Replayer } from "../git/replay.ts";
import { remake, replayCommits } from "../git/replay.ts";
import { uncommittedPaths } from "../git/status.ts";
import { homePath } from "../home/home.ts";
import { readStored, writeStored } from "../system/files.ts";

/** A worktree in which the person mends an item's work. */
const Edit = z.object({
  item: ItemId,
  /** The checkout that it was made for, whose settings and receipts count. */
  checkout: z.string(),
  /** The id of the report whose work it holds. */
  report: z.string(),
  /** The copies of the agent's commits. Every other commit in it is the person's. */
  agents: z.array(CommitId),
  conflicts: z.array(z.string()),
  /** The default branch's tip that it was made on, the commit that it began at, and a digest of its files then. */
  made: z.object({ base: CommitId, head: CommitId, digest: z.string() }),
  replaces: CommitId.optional(),
  taken: z.array(z.object({ commit: CommitId })),
  /** The commit that was made the landing branch. */
  finishedAt: CommitId.optional(),
});
export type Edit = z.infer<typeof Edit> & { readonly folder: string };

const FOLDER = "edits";
const STATUS = ["status", "--porcelain", "-z", "--no-renames"];

export function editFolder({ gitFolder }: Checkout, item: ItemId): string {
  return homePath(FOLDER, `${item}-${createHash("sha256").update(gitFolder).digest("hex").slice(0, 8)}`);
}

/** The edit whose worktree this is, if it is one. */
export async function readEditAt(folder: string): Promise<Edit | undefined> {
  const stored =
    basename(dirname(folder)) === FOLDER &&
    existsSync(folder) &&
    (await readStored(`${folder}.json`, Edit).catch(() => undefined));
  return stored ? { ...stored, folder } : undefined;
}

export function writeEdit({ folder, ...edit }: Edit): Promise<void> {
  return writeStored(`${folder}.json`, edit);
}

/** Whether the edit is still to be finished, and is of the item's work as that is now. */
export function isOpenOn(edit: Edit, report: string, landingTip: CommitId | undefined): boolean {
  return !edit.finishedAt && edit.report === report && edit.replaces === landingTip;
}

/** Puts the worktree at what could be replayed, with the rest as one conflicted change. */
export async function fillWorktree(
  replayer: Replayer,
  folder: string,
  replayed: Replayed,
): Promise<Pick<Edit, "conflicts" | "made">> {
  const head = await checkOut(replayer, folder, replayed);
  return {
    conflicts: await unmergedPaths(folder),
    made: { base: replayer.base, head, digest: await digestOf(folder) },
  };
}

async function checkOut(replayer: Replayer, folder: string, { head, conflict }: Replayed): Promise<CommitId> {
  const { root } = replayer;
  const rest = conflict && (await asOneCommit(replayer, head, conflict.commits));
  const merged = rest && (await applyChange(replayer, head, rest.parent, rest.commit));
  const isClean = rest && merged?.conflicts.length === 0;
  await mkdir(dirname(folder), { recursive: true, mode: 0o700 });
  const start = isClean ? await remake(replayer, rest.commit, merged.tree, [head]) : head;
  // A worktree that is there stays, since a shell may stand in it. --force takes the place of one whose folder is gone.
  if (existsSync(folder)) await git(folder, ["checkout", "--force", "--detach", start]);
  else await git(root, ["worktree", "add", "--force", "--detach", folder, start]);
  if (!rest || !merged || isClean) return start;

  const config = ["merge.directoryRenames=false", "rerere.enabled=false"];
  const args = ["cherry-pick", "--no-gpg-sign", rest.commit];
  const { exitCode, stderr } = await tryGit(folder, args, { config });
  if (exitCode > 1) throw gitFailure(args, stderr);
  if (merged.resolved.length > 0)
    await git(folder, ["checkout", merged.tree, "--", ...merged.resolved], { env: { GIT_LITERAL_PATHSPECS: "1" } });
  return start;
}

async function digestOf(folder: string): Promise<string> {
  const hash = createHash("sha256");
  for (const args of [["rev-parse", "HEAD"], STATUS, ["diff-index", "--patch", "HEAD"]])
    hash.update((await tryGit(folder, args)).bytes);
  return hash.digest("hex");
}

/** So that the person resolves once and commits once, however many commits were left. */
async function asOneCommit(
  replayer: Replayer,
  onto: CommitId,
  commits: readonly Commit[],
): Promise<{ parent: CommitId; commit: CommitId }> {
  const { root } = replayer;
  const plain = commits.filter(({ parents }) => parents.length === 1);
  const last = commits.at(-1)?.id ?? onto;
  const hasMerge = plain.length < commits.length;
  const parent = hasMerge ? await forkPoint(root, onto, last) : (plain[0]?.parents[0] ?? onto);
  const whole = hasMerge ? { head: last } : await replayCommits(replayer, parent, plain);
  if ("conflict" in whole && whole.conflict)
    throw refusal("edit-tangled", { commits: whole.conflict.commits.map(({ id }) => shortId(id)).join(" ") });
  const message = commits.length > 1 ? squashedMessage(plain) : undefined;
  return {
    parent,
    commit: await remake(replayer, plain[0]?.id ?? last, await treeOf(root, whole.head), [parent], message),
  };
}

export async function unmergedPaths(folder: string): Promise<string[]> {
  return nulSeparated(await git(folder, ["diff", "--name-only", "-z", "--diff-filter=U"]));
}

/** What keeps the worktree's HEAD from being the finished work, as the end of a sentence. */
export async function whatIsUnfinished({ folder, conflicts }: Edit): Promise<string | undefined> {
  const unmerged = await unmergedPaths(folder);
  if (unmerged.length > 0) return `still has conflicts in ${listSome(unmerged)}`;
  const changed = await uncommittedPaths(folder);
  if (changed.length > 0) return `has changes that are not committed: ${listSome(changed)}`;
  if (conflicts.length === 0) return undefined;
  const args = ["grep", "-lzE", "^(<{7}|>{7}) ", "HEAD", "--", ...conflicts];
  const marked = nulSeparated((await tryGit(folder, args, { env: { GIT_LITERAL_PATHSPECS: "1" } })).stdout);
  return marked.length > 0
    ? `still has conflict markers in ${listSome(marked.map((name) => name.slice("HEAD:".length)))}`
    : undefined;
}

/** Whether the worktree holds nothing but what abcd put there, or has made the landing branch. */
export async function isSpent({ folder, made, finishedAt }: Edit): Promise<boolean> {
  if ((await uncommittedPaths(folder)).length > 0) return (await digestOf(folder)) === made.digest;
  return [made.head, finishedAt].includes(await resolveCommit(folder, "HEAD"));
}

export async function removeEdit(root: string, { folder }: Edit): Promise<void> {
  await git(root, ["worktree", "remove", "--force", folder]);
  await rm(`${folder}.json`, { force: true });
}

/** Makes room for a new edit, and gives the folder to which this one has gone. */
export async function moveEditAside(root: string, { folder }: Edit): Promise<string> {
  const aside = `${folder}-${Date.now()}`;
  await git(root, ["worktree", "move", folder, aside]);
  return aside;
}

/** All that an edit has on disk, with git's own record of the worktree. */
export async function filesOfEdit({ folder }: Edit): Promise<string[]> {
  return [folder, `${folder}.json`, await git(folder, ["rev-parse", "--absolute-git-dir"])];
}
