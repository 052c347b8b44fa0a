import { unlessGatesRun } from "../../adapters/gates/turns.ts";
import { type Checkout, openCheckout } from "../../adapters/git/checkout.ts";
import { deleteSignsOfLife } from "../../adapters/origin/signs-of-life.ts";
import { forgetTaken } from "../../adapters/origin/taken.ts";
import { removeFolder } from "../../adapters/system/files.ts";
import { fullReason, isRefusal, refusal } from "../../domain/refusal.ts";
import { indented } from "../../domain/text.ts";
import { currentRoot } from "../checkout.ts";
import { confirm } from "../ui.ts";
import { deleteBranch, type PrunableBranch, prunableBranches } from "./branches.ts";
import { type PruneCandidate, surveyCaches, surveyHandOffs, surveyTrials } from "./survey.ts";

export interface PruneOptions {
  readonly dryRun?: true;
  readonly remote?: true;
  readonly yes?: true;
}

export async function prune(options: PruneOptions): Promise<PruneResult & { hasFailed: boolean }> {
  const dryRun = options.dryRun === true;
  const root = await currentRoot();
  // `abcd try` needs no origin, so neither does tidying after it.
  const checkout = await openCheckout(root).catch((error: unknown) => {
    if (options.remote || !isRefusal(error, "no-origin")) throw error;
  });
  const { candidates = [], finished = [], unfinished = [] } = checkout ? await surveyHandOffs(checkout) : {};
  const found = checkout && options.remote ? await prunableBranches(checkout, finished, unfinished) : [];
  const spent = found.filter(({ isSpent }) => isSpent);
  const mayDelete = dryRun || options.yes || spent.length === 0 || (await askToDelete(spent));

  const remove = async (some: PruneCandidate[]): Promise<PruneCandidate[]> => {
    for (const { paths, why } of some) if (!why && !dryRun) await Promise.all(paths.map(removeFolder));
    return some;
  };
  const all = [
    ...(await remove([...candidates, ...(await surveyTrials(root))])),
    ...((await unlessGatesRun(async () => remove(await surveyCaches(null)))) ??
      (await surveyCaches("gates are running"))),
  ];

  const branches: PrunedBranch[] = [];
  let hasFailed = false;
  for (const branch of found) {
    const held = !branch.isSpent ? "it may hold work that has not landed" : mayDelete ? null : "you said no";
    const failure = checkout && !held && !dryRun ? await whyNotDeleted(checkout, branch) : null;
    hasFailed ||= failure !== null;
    branches.push({ branch: branch.name, why: held ?? failure });
  }
  if (checkout && !dryRun) await forgetTaken(checkout, finished);
  if (options.remote && mayDelete && !dryRun) await deleteSignsOfLife(root, finished);
  const removed = all.filter(({ why }) => !why);
  const freedBytes = removed.reduce((sum, { bytes }) => sum + bytes, 0);
  return { hasFailed, dryRun, freedBytes, removed, kept: all.filter(({ why }) => why), branches };
}

async function askToDelete(spent: readonly PrunableBranch[]): Promise<boolean> {
  const branches = indented(spent.map(({ name }) => name).join("\n"));
  const answer = await confirm(
    `These branches on origin hold nothing, or only work that has landed:\n${branches}\nDelete them?`,
  );
  if (answer === undefined) throw refusal("prune-unconfirmed", { branches });
  return answer;
}

/** One branch that origin protects never stops the rest. */
async function whyNotDeleted(checkout: Checkout, branch: PrunableBranch): Promise<string | null> {
  return deleteBranch(checkout, branch).then(
    () => null,
    (error: unknown) => fullReason(error).message,
  );
}

export interface PrunedBranch {
  readonly branch: string;
  /** Why it stays; null for one that goes. */
  readonly why: string | null;
}

/** The public shape of `prune`. */
export interface PruneResult {
  readonly dryRun: boolean;
  readonly freedBytes: number;
  readonly removed: readonly PruneCandidate[];
  readonly kept: readonly PruneCandidate[];
  readonly branches: readonly PrunedBranch[];
}
