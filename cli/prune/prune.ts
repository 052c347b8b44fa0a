import { unlessGatesRun } from "../../activities/gates/preflight.ts";
import { type Checkout, openCheckout, repositoryRoot } from "../../activities/git/checkout.ts";
import { removeFolder } from "../../activities/git/clone.ts";
import { branchesOf, deleteBranch } from "../../activities/prune/branches.ts";
import type { WorkBranch } from "../../activities/reports/branches.ts";
import { Exit } from "../../domain/exit.ts";
import { asRefusal, isRefusal, refusal, withDetail } from "../../domain/refusal.ts";
import { indented } from "../../domain/text.ts";
import type { Outcome } from "../output.ts";
import { confirm } from "../prompt.ts";
import { type Heap, surveyCaches, surveyHandOffs, surveyTrials } from "./survey.ts";
import { type BranchFate, describePruning } from "./view.ts";

interface Options {
  readonly dryRun?: true;
  readonly remote?: true;
  readonly yes?: true;
}

export async function run(options: Options): Promise<Outcome> {
  const dryRun = options.dryRun === true;
  const root = await repositoryRoot(process.cwd());
  // `abcd try` needs no origin, so neither does tidying after it.
  const checkout = await openCheckout(root).catch((error: unknown) => {
    if (options.remote || !isRefusal(error, "no-origin")) throw error;
  });
  const { heaps, finished } = checkout ? await surveyHandOffs(checkout) : { heaps: [], finished: [] };
  const found = checkout && options.remote ? await branchesOf(checkout, finished) : [];
  const spent = found.filter(({ isSpent }) => isSpent);
  const mayDelete = dryRun || options.yes || spent.length === 0 || (await askToDelete(spent));

  const remove = async (some: Heap[]): Promise<Heap[]> => {
    for (const { paths, why } of some) if (!why && !dryRun) await Promise.all(paths.map(removeFolder));
    return some;
  };
  const all = [
    ...(await remove([...heaps, ...(await surveyTrials(root))])),
    ...((await unlessGatesRun(async () => remove(await surveyCaches(null)))) ??
      (await surveyCaches("gates are running"))),
  ];

  const branches: BranchFate[] = [];
  let hasFailed = false;
  for (const branch of found) {
    const held = !branch.isSpent ? "it may hold work that has not landed" : mayDelete ? null : "you said no";
    const failure = checkout && !held && !dryRun ? await whyNotDeleted(checkout, branch) : null;
    hasFailed ||= failure !== null;
    branches.push({ branch: branch.name, why: held ?? failure });
  }
  const removed = all.filter(({ why }) => !why);
  const freedBytes = removed.reduce((sum, { bytes }) => sum + bytes, 0);
  const pruning = { dryRun, freedBytes, removed, kept: all.filter(({ why }) => why), branches };
  return { json: pruning, text: describePruning(pruning), exit: hasFailed ? Exit.refused : Exit.done };
}

async function askToDelete(spent: readonly WorkBranch[]): Promise<boolean> {
  const branches = indented(spent.map(({ name }) => name).join("\n"));
  const answer = await confirm(`These branches on origin hold only work that has landed:\n${branches}\nDelete them?`);
  if (answer === undefined) throw refusal("prune-unconfirmed", { branches });
  return answer;
}

/** One branch that origin protects never stops the rest. */
async function whyNotDeleted(checkout: Checkout, branch: WorkBranch): Promise<string | null> {
  return deleteBranch(checkout, branch).then(
    () => null,
    (error: unknown) => {
      const { reason, detail } = asRefusal(error);
      return withDetail(reason, detail).message;
    },
  );
}
