import { isReportCommit } from "../../domain/collect.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import type { Checkout } from "../git/checkout.ts";
import { readCommits } from "../git/commits.ts";
import { fetchOrigin } from "../git/fetch.ts";
import { complaint, tryGit } from "../git/git.ts";
import { resolveCommit } from "../git/history.ts";
import { readStep } from "../hand-off/step-files.ts";
import { keepHandedBack, readWorkBranches, type WorkBranch } from "../reports/branches.ts";
import { readLanded } from "../reports/landed.ts";
import { type ItemRequest, itemRequests } from "./folders.ts";

export interface JudgedBranch extends WorkBranch {
  /** More than `landed` asks: it ends in a handed-back report, and each of its changes is on the default branch. */
  readonly isSpent: boolean;
}

/** These items' work-in-progress branches. */
export async function branchesOf(checkout: Checkout, items: readonly ItemId[]): Promise<JudgedBranch[]> {
  const { root } = checkout;
  const [origin, requests] = await Promise.all([fetchOrigin(checkout), itemRequests()]);
  const judged: JudgedBranch[] = [];
  for (const branch of await readWorkBranches(root, origin, items)) {
    const { item, tip, found } = branch;
    const [last] = await readCommits(root, ["--max-count=1", tip]);
    const isHandedBack = found?.report?.state === "handed-back" && last !== undefined && isReportCommit(last, item);
    const built = (await builtFrom(root, branch, requests)).map((commit) => ({ item, commit }));
    judged.push({
      ...branch,
      isSpent: isHandedBack && (await readLanded(root, origin, [branch], built)).get(item) === "landed",
    });
  }
  return judged;
}

/** The landing commits made from exactly this tip. One may also hold people's commits, and be squashed with them. */
async function builtFrom(
  root: string,
  { item, tip }: WorkBranch,
  requests: readonly ItemRequest[],
): Promise<CommitId[]> {
  const commits: CommitId[] = [];
  for (const { id } of requests.filter((request) => request.item === item)) {
    const landing = (await readStep(id, "report"))?.tip === tip ? await readStep(id, "landing") : undefined;
    if (landing && (await resolveCommit(root, landing.commit))) commits.push(landing.commit);
  }
  return commits;
}

/** The lease rewrites nothing: it makes origin refuse the deletion if the branch has moved since it was judged. */
export async function deleteBranch({ root }: Checkout, { item, name, tip }: WorkBranch): Promise<void> {
  await keepHandedBack(root, item, tip);
  const ref = `refs/heads/${name}`;
  const args = ["push", "--no-follow-tags", `--force-with-lease=${ref}:${tip}`, "origin", `:${ref}`];
  const { exitCode, stderr } = await tryGit(root, args);
  if (exitCode !== 0) throw refusal("push-refused", { branch: name }, complaint(stderr));
}
