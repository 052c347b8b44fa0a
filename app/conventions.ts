import { loadEmbargoOffline } from "../adapters/embargo/store.ts";
import type { Checkout } from "../adapters/git/checkout.ts";
import { peekOrigin } from "../adapters/git/fetch.ts";
import { tryGit } from "../adapters/git/git.ts";
import { isSet } from "../adapters/git/own-commits.ts";
import { requireClean } from "../adapters/scan/text.ts";
import { blocksBranch, RESERVATION_PREFIX } from "../domain/branches.ts";
import type { PullWording } from "../domain/hand-off/request.ts";
import type { CommitId } from "../domain/ids.ts";
import { requireWellFormed } from "../domain/post/post.ts";
import { hasWipSegment } from "../domain/push/wip-guard.ts";
import { refusal } from "../domain/refusal.ts";
import { describeFindings } from "../domain/scan/finding.ts";
import { ui } from "./ui.ts";

/** What `ship` and `land` take, for a repository's own habits. */
export interface ConventionOptions extends PullWording {
  readonly branch?: string;
  readonly signoff?: boolean;
}

/** Refuses now what could not be posted later. Undefined where the person gave no words. */
export async function checkedWording(
  checkout: Checkout,
  { title, body }: PullWording,
): Promise<PullWording | undefined> {
  if (title === undefined && body === undefined) return undefined;
  if (title !== undefined) requireWellFormed({ operation: "pr-title", target: 0, title });
  if (body !== undefined) requireWellFormed({ operation: "pr-body", target: 0, body });
  const embargo = await loadEmbargoOffline(checkout);
  const found = [
    ...(await requireClean(title ?? "", "the title", embargo)),
    ...(await requireClean(body ?? "", "the body", embargo)),
  ];
  if (found.length > 0) ui.note(`This may be personal data, and will be masked:\n${describeFindings(found)}`);
  return { ...(title !== undefined && { title }), ...(body !== undefined && { body }) };
}

export async function wantsSignoff({ root }: Checkout, { signoff }: ConventionOptions): Promise<boolean> {
  return signoff ?? isSet(root, "format.signOff");
}

/** Refuses a name that git or abcd cannot use, and one that origin has, unless `isOurs` says so of that branch's tip. */
export async function requireFreeBranch(
  checkout: Checkout,
  branch: string,
  isOurs: (tip: CommitId) => boolean,
): Promise<void> {
  const isValid = (await tryGit(checkout.root, ["check-ref-format", `refs/heads/${branch}`])).exitCode === 0;
  if (!isValid || /^-|^refs\/|^HEAD$/.test(branch) || hasWipSegment(branch) || branch.startsWith(RESERVATION_PREFIX))
    throw refusal("bad-branch", { branch });
  await requireClean(branch, "the branch's name", await loadEmbargoOffline(checkout));
  const { branches, others, defaultBranch } = await peekOrigin(checkout);
  const [taken] =
    [...branches, ...others].find(([name, tip]) =>
      name === branch ? name === defaultBranch || !isOurs(tip) : blocksBranch(name, branch),
    ) ?? [];
  if (taken) throw refusal("branch-taken", { branch: taken, where: "on origin" });
}
