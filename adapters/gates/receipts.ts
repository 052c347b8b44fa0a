import { existsSync } from "node:fs";
import { rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { CommitId } from "../../domain/ids.ts";
import {
  type Checks,
  type Commands,
  gateDigests,
  gatesNotRun,
  parseReceipt,
  renderReceipt,
} from "../../domain/receipt.ts";
import type { Checkout } from "../git/checkout.ts";
import { localPath, writableLocalPath } from "../git/checkout.ts";
import { forkPoint, treeOf } from "../git/history.ts";
import { readProjectAt } from "../project/project.ts";
import { createOnce, namesIn, readText, writePrivate } from "../system/files.ts";

const FOLDER = "preflight-receipts";

export async function mintReceipt(root: string, commit: CommitId, checks: Checks): Promise<string> {
  const file = await writableLocalPath(root, FOLDER, commit);
  await writePrivate(file, renderReceipt(commit, await treeOf(root, commit), checks, new Date()));
  return file;
}

/** For a commit that was made again with the same tree. */
export async function carryReceipt(root: string, from: CommitId, to: CommitId): Promise<void> {
  const text = await readText(localPath(root, FOLDER, from));
  if (text) await writePrivate(localPath(root, FOLDER, to), text.replace(from, to));
}

/** Whether the commit once passed the gates, whatever they are today. */
export function hasEverPassed(root: string, commit: CommitId): boolean {
  return existsSync(localPath(root, FOLDER, commit));
}

/** The digests of the gates that passed on the commit here; undefined if it has no receipt. `base` is the default branch's tip. */
export async function gatesPassed(
  root: string,
  commit: CommitId,
  base: CommitId,
): Promise<readonly string[] | undefined> {
  const receipt = parseReceipt((await readText(localPath(root, FOLDER, commit))) ?? "");
  if (receipt.commit !== commit) return undefined;
  if (receipt.tree) return receipt.gates;
  // Release 0.1.0 ran the gates of the default branch that it built the commit on.
  const builtOn = forkPoint(root, base, commit).then((fork) => readProjectAt(root, fork));
  return builtOn.then(
    ({ config }) => gateDigests(config),
    () => [],
  );
}

/** Whether each of these gates has passed on the commit here. */
export async function hasReceipt(root: string, commit: CommitId, base: CommitId, checks: Checks): Promise<boolean> {
  const passed = await gatesPassed(root, commit, base);
  return passed !== undefined && gatesNotRun(passed, checks).length === 0;
}

// A stack that is built again, squashed or signed has new commits and the same files. So each pass is also filed by its
// tree, in the git folder, where every worktree of the repository finds it.

function treeReceiptPath({ gitFolder }: Checkout, tree: string): string {
  return join(gitFolder, "abcd-receipts", tree);
}

/** Mints the commit's receipt and its tree's, and gives the path of the first. */
export async function recordPass(checkout: Checkout, commit: CommitId, checks: Checks): Promise<string> {
  const file = await mintReceipt(checkout.root, commit, checks);
  const text = (await readText(file)) ?? "";
  await writePrivate(treeReceiptPath(checkout, parseReceipt(text).tree ?? commit), text);
  await recordSeenToPass(checkout, checks);
  return file;
}

/** The latest run has the last word. */
export async function recordFailure(checkout: Checkout, commit: CommitId): Promise<void> {
  await rm(localPath(checkout.root, FOLDER, commit), { force: true });
  await rm(treeReceiptPath(checkout, await treeOf(checkout.root, commit)), { force: true });
}

/** When these gates last passed on this tree, under any commit; undefined if they have not. */
export async function findTreeReceipt(
  checkout: Checkout,
  tree: string,
  checks: Checks,
): Promise<{ path: string; at: Date } | undefined> {
  const path = treeReceiptPath(checkout, tree);
  const text = await readText(path);
  if (!text || gatesNotRun(parseReceipt(text).gates, checks).length > 0) return undefined;
  return { path, at: (await stat(path)).mtime };
}

/** Whether these gates have passed on the commit's tree. If so, the commit has a receipt of its own afterwards. */
export async function claimReceipt(
  checkout: Checkout,
  commit: CommitId,
  base: CommitId,
  checks: Checks,
): Promise<boolean> {
  const { root } = checkout;
  if (await hasReceipt(root, commit, base, checks)) return true;
  const found = await findTreeReceipt(checkout, await treeOf(root, commit), checks);
  const text = found && (await readText(found.path));
  if (text)
    await writePrivate(await writableLocalPath(root, FOLDER, commit), text.replace(/^commit .*/, `commit ${commit}`));
  return Boolean(text);
}

// That a gate has passed at all, on whatever commit, is what tells a sound set-up from one that was never tried.

const MOST_RECEIPTS_READ = 20;

function seenFolder({ gitFolder }: Checkout): string {
  return join(gitFolder, "abcd-gates-seen");
}

export async function recordSeenToPass(checkout: Checkout, checks: Commands): Promise<void> {
  await Promise.all(gateDigests(checks).map((digest) => createOnce(join(seenFolder(checkout), digest), "")));
}

/** The names of the gates that have never passed on this computer. */
export async function gatesNeverSeen(
  checkout: Checkout,
  base: CommitId | undefined,
  checks: Checks,
): Promise<string[]> {
  const seen = await namesIn(seenFolder(checkout));
  // Earlier releases kept only the receipts.
  for (const name of (await namesIn(localPath(checkout.root, FOLDER))).slice(0, MOST_RECEIPTS_READ)) {
    const commit = CommitId.safeParse(name).data;
    if (commit && base && gatesNotRun(seen, checks).length > 0)
      seen.push(...((await gatesPassed(checkout.root, commit, base)) ?? []));
  }
  return gatesNotRun(seen, checks);
}
