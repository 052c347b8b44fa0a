import type { Checkout } from "../../adapters/git/checkout.ts";
import { readCommits } from "../../adapters/git/commits.ts";
import { fetchOrigin } from "../../adapters/git/fetch.ts";
import { gitComplaint, tryGit } from "../../adapters/git/git.ts";
import { attemptsAtItem } from "../../adapters/home/attempts.ts";
import { readLanded } from "../../adapters/origin/landed.ts";
import { keepHandedBack, readWorkBranches, type WorkBranch } from "../../adapters/origin/reports.ts";
import { isReportCommit } from "../../domain/collect.ts";
import type { ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";

interface PrunableBranch extends WorkBranch {
  /** More than `landed` asks: this very tip was handed back or collected, and each of its changes is on the default branch. */
  readonly isSpent: boolean;
}

/** These items' work-in-progress branches. */
export async function prunableBranches(checkout: Checkout, items: readonly ItemId[]): Promise<PrunableBranch[]> {
  const { root } = checkout;
  const origin = await fetchOrigin(checkout);
  const judged: PrunableBranch[] = [];
  for (const branch of await readWorkBranches(root, origin, items)) {
    const { item, tip, found } = branch;
    const [last] = await readCommits(root, ["--max-count=1", tip]);
    const isHandedBack = found?.report?.state === "handed-back" && last !== undefined && isReportCommit(last, item);
    // A landing commit of exactly this tip may also hold people's commits, and be squashed with them.
    const built = (await attemptsAtItem(checkout, item)).flatMap(({ report, landing }) =>
      landing && report.tip === tip ? [{ item, commit: landing.commit }] : [],
    );
    const landed = await readLanded(root, origin, isHandedBack ? [branch] : [], built);
    judged.push({ ...branch, isSpent: landed.get(item) === "landed" });
  }
  return judged;
}

/** The lease rewrites nothing: it makes origin refuse the deletion if the branch has moved since it was judged. */
export async function deleteBranch({ root }: Checkout, { item, name, tip }: WorkBranch): Promise<void> {
  await keepHandedBack(root, item, tip);
  const ref = `refs/heads/${name}`;
  const args = ["push", "--no-follow-tags", `--force-with-lease=${ref}:${tip}`, "origin", `:${ref}`];
  const { exitCode, stderr } = await tryGit(root, args);
  if (exitCode !== 0) throw refusal("push-refused", { branch: name }, gitComplaint(stderr));
}
