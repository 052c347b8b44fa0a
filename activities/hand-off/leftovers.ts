import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { fetchCommits } from "../../adapters/git/clone.ts";
import { readCommits } from "../../adapters/git/commits.ts";
import { withIndexOf } from "../../adapters/git/edit-tree.ts";
import type { Origin } from "../../adapters/git/fetch.ts";
import { git } from "../../adapters/git/git.ts";
import { isAncestor, resolveCommit, treeOf } from "../../adapters/git/history.ts";
import { keepExisting } from "../../adapters/git/objects.ts";
import { requireIdentity } from "../../adapters/git/own-commits.ts";
import { remake } from "../../adapters/git/replay.ts";
import { falselyChanged, uncommittedPaths } from "../../adapters/git/status.ts";
import { hasSessionClone } from "../../adapters/home/leftovers.ts";
import type { WorkBranch } from "../../adapters/origin/reports.ts";
import { changesMade } from "../../domain/collect.ts";
import type { Commit } from "../../domain/commit.ts";
import { type SendRequest, startOf } from "../../domain/hand-off/request.ts";
import type { Leftovers } from "../../domain/hand-off/row.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { LOCAL_FOLDER, REPORTS_FOLDER } from "../../domain/paths.ts";
import { ifRefused } from "../../domain/refusal.ts";
import { plannedSession } from "./session.ts";

/** Where a session's work may be: on its branch, and in the clone of a request that this home has launched. */
export interface Whereabouts {
  readonly item: ItemId;
  readonly branch: Pick<WorkBranch, "name" | "tip"> | undefined;
  readonly launched: SendRequest | undefined;
}

/** For each, the commits of its own that the session has pushed, oldest first. A fixed number of processes serves them all. */
export async function readPushedWork(
  root: string,
  base: CommitId,
  sessions: readonly Whereabouts[],
): Promise<Commit[][]> {
  const tips = sessions.flatMap(({ branch }) => branch?.tip ?? []);
  const commits = tips.length > 0 ? await readCommits(root, ["--first-parent", `^${base}`], tips) : [];
  const byId = new Map<CommitId | undefined, Commit>(commits.map((commit) => [commit.id, commit]));
  return sessions.map(({ item, branch, launched }) => {
    const line: Commit[] = [];
    for (
      let commit = byId.get(branch?.tip);
      commit && commit.id !== (launched && startOf(launched));
      commit = byId.get(commit.parents[0])
    )
      line.push(commit);
    return changesMade(line.reverse(), item);
  });
}

export async function readLeftovers(
  checkout: Checkout,
  base: CommitId,
  sessions: readonly Whereabouts[],
): Promise<(Leftovers | undefined)[]> {
  const pushed = await readPushedWork(checkout.root, base, sessions);
  const all: (Leftovers | undefined)[] = [];
  for (const [index, { branch, launched }] of sessions.entries()) {
    const commits = pushed[index] ?? [];
    const local = launched && (await readUnpushed(checkout, launched, commits).catch(ifRefused()));
    if (local) all.push({ commits: local.commits, files: local.files, branch: null });
    else
      all.push(branch && commits.length > 0 ? { commits: commits.length, files: 0, branch: branch.name } : undefined);
  }
  return all;
}

interface Unpushed extends Omit<Leftovers, "branch"> {
  readonly folder: string;
  readonly head: CommitId;
}

const BUT_OURS = [".", `:(exclude)${REPORTS_FOLDER}`];

/** The clone of a session on this computer, if it has all that was pushed, and more. */
async function readUnpushed(
  checkout: Checkout,
  launched: SendRequest,
  pushed: readonly Commit[],
): Promise<Unpushed | undefined> {
  if (!(await hasSessionClone(launched))) return undefined;
  const { driver, context, plan } = await plannedSession(launched, checkout);
  const folder = driver.sessionFolder?.(context);
  const head = folder && existsSync(join(folder, ".git")) ? await resolveCommit(folder, "HEAD") : undefined;
  if (!folder || !head) return undefined;
  const from = (await resolveCommit(folder, `refs/remotes/origin/${plan.defaultBranch}`)) ?? plan.base;
  const [own = []] = await readPushedWork(folder, from, [
    { item: launched.item, branch: { name: plan.branch, tip: head }, launched },
  ]);
  const files = (await uncommittedPaths(folder, ...BUT_OURS)).filter((path) => !path.startsWith(LOCAL_FOLDER)).length;

  const last = pushed.at(-1)?.id;
  // An agent that has amended what it pushed has the newer work here.
  const isBehind =
    last && last !== head && (!(await resolveCommit(folder, last)) || (await isAncestor(folder, head, last)));
  const hasMore = files > 0 || (own.length > 0 && own.at(-1)?.id !== last);
  return hasMore && !isBehind ? { folder, head, commits: own.length, files } : undefined;
}

/**
 * Brings into the checkout what a session on this computer has, beyond the branch `name` on origin. Files that it never
 * committed become one more commit.
 */
export async function gatherUnpushed(
  checkout: Checkout,
  { base, branches, others }: Origin,
  item: ItemId,
  name = "",
  launched?: SendRequest,
): Promise<{ tip?: CommitId; folder?: string }> {
  const { root } = checkout;
  const [onOrigin] = await keepExisting(root, [branches.get(name) ?? others.get(name) ?? []].flat(), String);
  const [pushed = []] = await readPushedWork(root, base, [
    { item, branch: onOrigin && { name, tip: onOrigin }, launched },
  ]);
  const local = launched && (await readUnpushed(checkout, launched, pushed));
  if (!local) return {};

  const { folder, head } = local;
  const unchanged = (await falselyChanged(folder)).map((path) => `:(exclude,literal)${path}`);
  const tree = await withIndexOf(folder, head, async (index) => {
    await git(folder, ["add", "--all", "--verbose", "--", ...BUT_OURS, ...unchanged], index);
    await git(folder, ["rm", "-r", "--cached", "--force", "--ignore-unmatch", "--", LOCAL_FOLDER], index);
    return git(folder, ["write-tree"], index);
  });
  const [author, committer] = [await requireIdentity(root, "author"), await requireIdentity(root, "committer")];
  const { plan } = await plannedSession(launched, checkout);
  const message = `${plan.title}\n\nThe session on ${item} left this uncommitted.\n\nAssisted-by: ${plan.connector}:unknown\n`;
  const tip =
    tree === (await treeOf(folder, head))
      ? head
      : await remake({ root: folder, committer }, head, tree, [head], message, author);
  await fetchCommits(root, folder, [tip]);
  return { tip, folder };
}
