import { LANDING_PREFIX, landingBranch, uncheckedBranch } from "../../domain/branches.ts";
import { shortId } from "../../domain/commit.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { carryReceipt, hasEverPassed } from "../gates/receipts.ts";
import type { Checkout } from "../git/checkout.ts";
import { git } from "../git/git.ts";
import { isAncestor, readRefs, resolveCommit } from "../git/history.ts";
import { landedAmong } from "../git/landed.ts";
import { requireIdentity, signCommits } from "../git/own-commits.ts";
import { signOff } from "../git/replay.ts";
import type { WorkRecord } from "./work-records.ts";
import { updateWorkRecord } from "./work-records.ts";

/** Where abcd last put a branch, which tells its own commits from the person's. */
export function lastBuiltRef(branch: string): string {
  return `refs/abcd/landing/${branch.slice(LANDING_PREFIX.length)}`;
}

export function readLandingTip(root: string, item: ItemId): Promise<CommitId | undefined> {
  return resolveCommit(root, `refs/heads/${landingBranch(item)}`);
}

/** A commit that is to become an item's landing branch. */
export interface Build {
  readonly commit: CommitId;
  /** The branch's tip that it was made from, or supersedes. A later commit of the person's keeps the branch in place. */
  readonly replaces?: CommitId;
  readonly taken?: WorkRecord["taken"];
}

/**
 * Gives the branch that now names the commit. That is `collect/<item>`, unless that has work which passed and has not
 * landed: the new commit must then pass first.
 */
export async function publishLanding(checkout: Checkout, item: ItemId, build: Build, base: CommitId): Promise<string> {
  const { root } = checkout;
  const tip = await requireMovable(root, item, landingBranch(item), build);
  const hasPassed = tip && (hasEverPassed(root, tip) || tip === (await readPassedWork(root)).get(item));
  const holdsPassedWork =
    hasPassed && tip !== build.commit && (await landedAmong(root, base, [{ item, tip }])).size === 0;
  if (holdsPassedWork) await moveBranch(root, item, uncheckedBranch(item), build);
  else await promoteLanding(checkout, item, build);
  return holdsPassedWork ? uncheckedBranch(item) : landingBranch(item);
}

/** Points `collect/<item>` at the commit. */
export async function promoteLanding(checkout: Checkout, item: ItemId, build: Build): Promise<void> {
  const { root } = checkout;
  const { commit, taken = [] } = build;
  await moveBranch(root, item, landingBranch(item), build);
  await updateWorkRecord(checkout, item, () => ({ taken }));
  const unchecked = uncheckedBranch(item);
  const ref = `refs/heads/${unchecked}`;
  if ((await resolveCommit(root, ref)) === commit && !(await isCheckedOut(root, ref)))
    await git(root, ["update-ref", "--stdin"], {
      input: `delete ${ref} ${commit}\ndelete ${lastBuiltRef(unchecked)}\n`,
    });
}

/** Moves the landing branch to a commit with the same tree, which leaves a working tree that has it checked out clean. */
async function replaceLanding(root: string, item: ItemId, old: CommitId, next: CommitId): Promise<void> {
  const branch = landingBranch(item);
  await git(root, ["update-ref", `refs/heads/${branch}`, next, old]);
  await markPassed(root, item, next);
  if (old === (await resolveCommit(root, lastBuiltRef(branch))))
    await git(root, ["update-ref", lastBuiltRef(branch), next]);
}

async function moveBranch(root: string, item: ItemId, branch: string, build: Build): Promise<void> {
  const { commit } = build;
  const current = await requireMovable(root, item, branch, build);
  if (current === commit) return;
  // The person's commits stay reachable under their old ids.
  const kept =
    current && current === build.replaces ? `update refs/abcd/replaced/${item}/${shortId(current)} ${current}\n` : "";
  await git(root, ["update-ref", "--stdin"], {
    input: `update refs/heads/${branch} ${commit}\nupdate ${lastBuiltRef(branch)} ${commit}\n${kept}`,
  });
}

/** Gives the branch's tip. Refuses where moving it would move the person's working tree, or lose a commit of theirs. */
async function requireMovable(
  root: string,
  item: ItemId,
  branch: string,
  { commit, replaces }: Build,
): Promise<CommitId | undefined> {
  const ref = `refs/heads/${branch}`;
  const current = await resolveCommit(root, ref);
  if (!current) {
    const other = await branchInTheWay(root, branch);
    if (other) throw refusal("landing-branch-blocked", { branch, other, command: `\`abcd collect ${item}\`` });
  } else if (current !== commit) {
    const losesNothing =
      current === replaces ||
      current === (await resolveCommit(root, lastBuiltRef(branch))) ||
      (await isAncestor(root, current, commit));
    if (!losesNothing || (await isCheckedOut(root, ref))) throw refusal("landing-branch-in-use", { item, branch });
  }
  return current;
}

/** git keeps branches as files, so one's name cannot be another's folder. */
export async function branchInTheWay(root: string, branch: string): Promise<string | undefined> {
  const folder = LANDING_PREFIX.slice(0, -1);
  const names = (await git(root, ["for-each-ref", "--format=%(refname:lstrip=2)", `refs/heads/${folder}`])).split("\n");
  return names.find((name) => name === folder || name.startsWith(`${branch}/`));
}

export async function isCheckedOut(root: string, ref: string): Promise<boolean> {
  return (await git(root, ["for-each-ref", "--format=%(worktreepath)", ref])) !== "";
}

// Receipts belong to one working tree, and `git clean` removes them. The landing branch is shared, so a ref beside it names
// the last of an item's work that passed. It lasts through retries, until the item is sent afresh.

const PREFIX = "refs/abcd/passed/";

export async function markPassed(root: string, item: ItemId, commit: CommitId): Promise<void> {
  await git(root, ["update-ref", PREFIX + item, commit]);
}

export async function forgetPassed(root: string, item: ItemId): Promise<void> {
  await git(root, ["update-ref", "-d", PREFIX + item]);
}

export async function readPassedWork(root: string): Promise<Map<string, CommitId>> {
  return readRefs(root, PREFIX);
}

/**
 * Remakes the landing branch's unpushed commits with the person's sign-off, if asked, and with their signature, where git is set
 * to sign. Gives the new head. Every tree stays as it is, so the receipt carries over.
 */
export async function signLanding(
  root: string,
  item: ItemId,
  head: CommitId,
  published: readonly CommitId[],
  signoff: boolean,
): Promise<CommitId> {
  const worded = signoff
    ? await signOff({ root, committer: await requireIdentity(root, "committer") }, head, published)
    : head;
  const next = (await signCommits(root, worded, published, `abcd ship ${item}`)).get(worded) ?? worded;
  if (next === head) return head;
  await carryReceipt(root, head, next);
  await replaceLanding(root, item, head, next);
  return next;
}
