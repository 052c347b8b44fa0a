import { join } from "node:path";
import { isPerson } from "../../domain/attribution.ts";
import type { Identity } from "../../domain/commit.ts";
import { CommitId, type ItemId } from "../../domain/ids.ts";
import { ifRefused, refusal } from "../../domain/refusal.ts";
import { bookkeepingMessage } from "../../domain/skip-ci.ts";
import { withLock } from "../system/lock.ts";
import type { Environment } from "../system/scope.ts";
import type { Checkout } from "./checkout.ts";
import { readCommits } from "./commits.ts";
import { type GitOptions, git, gitComplaint, gitIfAny, tryGit } from "./git.ts";
import { isAncestor } from "./history.ts";
import type { GitResult } from "./run.ts";

/** Whom git would name on a new commit here; undefined where it would have to guess. */
export async function readIdentity(root: string, role: "author" | "committer"): Promise<Identity | undefined> {
  const { stdout } = await tryGit(root, ["var", `GIT_${role.toUpperCase()}_IDENT`], {
    config: ["user.useConfigOnly=true"],
  });
  const [, name, email] = /^(.+) <(.+)> \d+ [+-]\d+$/m.exec(stdout) ?? [];
  return name && email ? { name, email } : undefined;
}

export async function requireIdentity(root: string, role: "author" | "committer"): Promise<Identity> {
  const identity = await readIdentity(root, role);
  if (!identity) throw refusal("no-identity", {});
  return identity;
}

/** The variables that make git's new commits this identity's. A cherry-pick keeps its own author regardless. */
export function actingAs({ name, email }: Identity): Environment {
  return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
}

const ABCD: Identity = { name: "abcd", email: "abcd@example.invalid" };

/** Makes a reservation, start or report commit. These never land, run no hook and ask for no signature. */
export async function commitOwn(
  root: string,
  tree: string,
  parents: readonly CommitId[],
  message: string,
): Promise<CommitId> {
  const author = await readIdentity(root, "author");
  const env = actingAs(author && isPerson(author, "author") ? author : ABCD);
  const args = ["commit-tree", "--no-gpg-sign", ...parents.flatMap((parent) => ["-p", parent]), tree];
  return CommitId.parse(await git(root, args, { input: message, env }));
}

/** `base`, or else a start commit with its tree that also descends from `oldTip`, so that pushing it is a fast-forward. */
export async function fastForwardTo(root: string, item: ItemId, base: CommitId, oldTip?: CommitId): Promise<CommitId> {
  if (!oldTip || (await isAncestor(root, oldTip, base))) return base;
  return markStart(root, item, base, oldTip);
}

/** A bookkeeping commit with the files of `base`, to which `oldTip` can be fast-forwarded. */
export async function markStart(root: string, item: ItemId, base: CommitId, oldTip?: CommitId): Promise<CommitId> {
  const parents = oldTip && !(await isAncestor(root, oldTip, base)) ? [base, oldTip] : [base];
  return commitOwn(root, `${base}^{tree}`, parents, bookkeepingMessage(`abcd start: ${item}`));
}

/** Pushes one commit to one branch, fast-forward only, whatever else git is set to push along. */
export async function tryPush(
  root: string,
  commit: CommitId,
  branch: string,
  options: GitOptions = {},
): Promise<GitResult> {
  const alone = ["--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
  const args = ["push", ...alone, "origin", `${commit}:refs/heads/${branch}`];
  return tryGit(root, args, options);
}

/** The lease rewrites nothing: it makes origin refuse the deletion if the branch has moved from `tip`. */
export function tryDelete(root: string, branch: string, tip: CommitId): Promise<GitResult> {
  const ref = `refs/heads/${branch}`;
  return tryGit(root, ["push", "--no-follow-tags", `--force-with-lease=${ref}:${tip}`, "origin", `:${ref}`]);
}

/** In a local session's clone: the person signs, though the agent's own commits are made without. */
export const SIGNS_ON_REFUSAL = "abcd.signOnRefusal";

export async function isSet(root: string, setting: string): Promise<boolean> {
  return (await gitIfAny(root, ["config", "--type=bool", "--get", setting])) === "true";
}

/** Not by a race with another push. */
export function isRefusedByRule(stderr: string): boolean {
  return /\[remote rejected\].*\((?!cannot lock|failed to (?:update|lock)|incorrect old)/.test(stderr);
}

/**
 * Pushes as it is first, since a key may ask for a passphrase or a touch. If origin refuses that, and git is set to sign, all that
 * is new is signed and pushed again.
 */
export async function pushSigningIfRefused(
  root: string,
  commit: CommitId,
  push: (commit: CommitId) => Promise<GitResult>,
): Promise<GitResult & { readonly commit: CommitId }> {
  const first = { ...(await push(commit)), commit };
  if (
    !isRefusedByRule(first.stderr) ||
    !((await isSet(root, "commit.gpgSign")) || (await isSet(root, SIGNS_ON_REFUSAL)))
  )
    return first;
  const signed = (await signAll(root, commit, ["--remotes=origin"], "").catch(ifRefused("signing-failed")))?.get(
    commit,
  );
  return signed ? { ...(await push(signed)), commit: signed } : first;
}

/** Pushes one of abcd's own commits, past no hook, and gives its id on origin. `before` is told that id first. */
export async function pushOwn(
  { root, gitFolder }: Checkout,
  commit: CommitId,
  branch: string,
  before?: (commit: CommitId) => Promise<void>,
): Promise<CommitId> {
  const result = await pushSigningIfRefused(root, commit, async (id) => {
    await before?.(id);
    // A push writes the tracking ref, which would fail a fetch under way.
    return withLock(join(gitFolder, "abcd-fetch"), () => tryPush(root, id, branch));
  });
  if (result.exitCode === 0) return result.commit;
  // An origin that answered has refused this one branch. Any other failure would meet the next push too.
  const wasAnswered = /\[(?:remote )?rejected\]/.test(result.stderr);
  throw refusal("push-refused", { branch }, gitComplaint(result.stderr)).blaming(wasAnswered ? "item" : "machine");
}

/**
 * Where git is set to sign, remakes the commits that `published` lack with the person's signature, and gives each one's
 * new id. Every tree stays as it is. `command` is the one to run again if signing fails.
 */
export async function signCommits(
  root: string,
  head: CommitId,
  published: readonly CommitId[],
  command: string,
): Promise<Map<CommitId, CommitId>> {
  return (await isSet(root, "commit.gpgSign")) ? signAll(root, head, published, command) : new Map();
}

async function signAll(
  root: string,
  head: CommitId,
  published: readonly string[],
  command: string,
): Promise<Map<CommitId, CommitId>> {
  const signed = new Map<CommitId, CommitId>();
  for (const { id, tree, parents, author, message } of await readCommits(root, [head, "--not", ...published])) {
    const date = await git(root, ["log", "-1", "--no-show-signature", "--format=%ad", "--date=raw", id, "--"]);
    const env = { GIT_AUTHOR_NAME: author.name, GIT_AUTHOR_EMAIL: author.email, GIT_AUTHOR_DATE: `@${date}` };
    const args = ["commit-tree", "-S", ...parents.flatMap((parent) => ["-p", signed.get(parent) ?? parent]), tree];
    const { exitCode, stdout, stderr } = await tryGit(root, args, { input: message, env });
    if (exitCode !== 0) throw refusal("signing-failed", { command }, gitComplaint(stderr));
    signed.set(id, CommitId.parse(stdout.trim()));
  }
  return signed;
}
