import { LANDING_PREFIX, landingBranch, uncheckedBranch } from "../../domain/branches.ts";
import { CommitId, type ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { carryReceipt, hasEverPassed } from "../gates/receipts.ts";
import { fetchCommits } from "../git/clone.ts";
import { readCommits } from "../git/commits.ts";
import { git, gitComplaint, gitIfAny, tryGit } from "../git/git.ts";
import { isAncestor, readRefs, resolveCommit } from "../git/history.ts";
import { landedAmong } from "../git/landed.ts";

/** Where abcd last put a branch, which tells its own commits from the person's. */
function lastBuiltRef(branch: string): string {
  return `refs/abcd/landing/${branch.slice(LANDING_PREFIX.length)}`;
}

/**
 * Brings the clone's commit into the checkout, and gives the branch that names it. That is `collect/<item>`, unless that has
 * work which passed and has not landed: the new commit must then pass first.
 */
export async function publishLanding(
  root: string,
  clone: string,
  item: ItemId,
  commit: CommitId,
  base: CommitId,
): Promise<string> {
  await fetchCommits(root, clone, [commit]);
  const tip = await requireMovable(root, item, landingBranch(item), commit);
  const hasPassed = tip && (hasEverPassed(root, tip) || tip === (await readPassedWork(root)).get(item));
  const holdsPassedWork = hasPassed && tip !== commit && (await landedAmong(root, base, [{ item, tip }])).size === 0;
  const branch = holdsPassedWork ? uncheckedBranch(item) : landingBranch(item);
  await moveBranch(root, item, branch, commit);
  return branch;
}

/** Points `collect/<item>` at a commit that has passed. */
export async function promoteLanding(root: string, item: ItemId, commit: CommitId): Promise<void> {
  await moveBranch(root, item, landingBranch(item), commit);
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

async function moveBranch(root: string, item: ItemId, branch: string, commit: CommitId): Promise<void> {
  if ((await requireMovable(root, item, branch, commit)) === commit) return;
  await git(root, ["update-ref", "--stdin"], {
    input: `update refs/heads/${branch} ${commit}\nupdate ${lastBuiltRef(branch)} ${commit}\n`,
  });
}

/** Gives the branch's tip. Refuses where moving it would move the person's working tree, or lose a commit of theirs. */
async function requireMovable(
  root: string,
  item: ItemId,
  branch: string,
  commit: CommitId,
): Promise<CommitId | undefined> {
  const ref = `refs/heads/${branch}`;
  const current = await resolveCommit(root, ref);
  if (!current) {
    const other = await branchInTheWay(root, branch);
    if (other) throw refusal("landing-branch-blocked", { item, branch, other });
  } else if (current !== commit) {
    const losesNothing =
      current === (await resolveCommit(root, lastBuiltRef(branch))) || (await isAncestor(root, current, commit));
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

async function isCheckedOut(root: string, ref: string): Promise<boolean> {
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
 * Where git is set to sign, remakes the landing branch's unpushed commits with the person's signature, and gives the
 * new head. Every tree stays as it is, so the receipt carries over.
 */
export async function signLanding(
  root: string,
  item: ItemId,
  head: CommitId,
  published: readonly CommitId[],
): Promise<CommitId> {
  if ((await gitIfAny(root, ["config", "--type=bool", "--get", "commit.gpgSign"])) !== "true") return head;
  const signed = new Map<CommitId, CommitId>();
  for (const { id, tree, parents, author, message } of await readCommits(root, [head, "--not", ...published])) {
    const date = await git(root, ["log", "-1", "--no-show-signature", "--format=%ad", "--date=raw", id, "--"]);
    const env = { GIT_AUTHOR_NAME: author.name, GIT_AUTHOR_EMAIL: author.email, GIT_AUTHOR_DATE: `@${date}` };
    const args = ["commit-tree", "-S", ...parents.flatMap((parent) => ["-p", signed.get(parent) ?? parent]), tree];
    const { exitCode, stdout, stderr } = await tryGit(root, args, { input: message, env });
    if (exitCode !== 0) throw refusal("signing-failed", { item }, gitComplaint(stderr));
    signed.set(id, CommitId.parse(stdout.trim()));
  }
  const next = signed.get(head);
  if (!next) return head;
  await carryReceipt(root, head, next);
  await replaceLanding(root, item, head, next);
  return next;
}
