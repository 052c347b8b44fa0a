import { claimReceipt } from "../../adapters/gates/receipts.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { openCheckout } from "../../adapters/git/checkout.ts";
import { git } from "../../adapters/git/git.ts";
import { resolveCommit, treeOf } from "../../adapters/git/history.ts";
import type { Layer } from "../../adapters/home/lands.ts";
import { landFiles } from "../../adapters/home/lands.ts";
import { journal } from "../../adapters/home/request-files.ts";
import { isCheckedOut } from "../../adapters/landing/local-branch.ts";
import { rememberForms, updateWorkRecords } from "../../adapters/landing/work-records.ts";
import { readProjectAt } from "../../adapters/project/project.ts";
import { STACK_PREFIX } from "../../domain/branches.ts";
import { shortId } from "../../domain/commit.ts";
import type { LandRequest } from "../../domain/hand-off/request.ts";
import type { CommitId, ItemId, RequestId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { buildStack, verdictsOn } from "./stack.ts";

/** Names the stack of all that has not been set aside with a local branch. False where no item is left. */
export async function offerStack(request: LandRequest): Promise<boolean> {
  const { id, squash } = request;
  const plan = await landFiles.require(id, "plan");
  const checkout = await openCheckout(request.checkout);
  const { root } = checkout;
  const left = plan.admitted
    .map(({ item }) => item)
    .filter((item) => !plan.setAside.some((verdict) => verdict.item === item));
  const stack = await buildStack(root, plan, left, squash);
  const { head, layers } = stack;
  const verdicts = [...plan.setAside, ...(await verdictsOn(root, plan, stack))];

  // The workflow says when to offer, but only a receipt says whether.
  const { config } = await readProjectAt(root, plan.base);
  if (layers.length > 0 && !(await claimReceipt(checkout, head, plan.base, config)))
    throw refusal("not-authorised", {});
  await rememberLayers(checkout, request, layers);
  const tree = await treeOf(root, head);
  const checked = verdicts.filter(({ outcome }) => outcome === "stacked" || outcome === "breaks-gates");
  await updateWorkRecords(checkout, checked, ({ breaks }, { outcome }) => ({
    breaks: breaks && outcome === "breaks-gates" ? { ...breaks, trees: [...breaks.trees, tree] } : undefined,
  }));

  const branch =
    layers.length > 0
      ? await (request.branch ? giveName(root, head, request.branch) : nameStack(root, head, id))
      : null;
  await landFiles.write(id, "offer", { base: plan.base, branch, commit: head, layers: [...layers], verdicts });
  return branch !== null;
}

export async function rememberLayers(
  checkout: Checkout,
  { items }: LandRequest,
  layers: readonly Layer[],
): Promise<void> {
  const reportOf = (item: ItemId): string => items.find((each) => each.item === item)?.report ?? "none";
  await rememberForms(
    checkout,
    layers.map(({ item, base, commit }) => ({ item, report: reportOf(item), base, commit })),
  );
}

/** The same stack always gets the same name. A branch of that name that the person has changed is left alone. */
async function nameStack(root: string, head: CommitId, id: RequestId): Promise<string> {
  const isFolderTaken = await resolveCommit(root, `refs/heads/${STACK_PREFIX.slice(0, -1)}`);
  const usual = (isFolderTaken ? STACK_PREFIX.replace("/", "-") : STACK_PREFIX) + shortId(head);
  const tip = await resolveCommit(root, `refs/heads/${usual}`);
  const isSignedCopy =
    tip &&
    tip === (await resolveCommit(root, `refs/remotes/origin/${usual}`)) &&
    (await treeOf(root, tip)) === (await treeOf(root, head));
  if (tip === head || isSignedCopy) return usual;
  const branch = tip ? `${usual}-${id.slice(0, 4)}` : usual;
  if (tip)
    await journal(id, `Your commits on ${usual} are not in this stack. Commit on an item's own branch to land them.`);
  await git(root, ["update-ref", `refs/heads/${branch}`, head]);
  return branch;
}

/** Where abcd last put a branch that the person has named. */
export function namedStackRef(branch: string): string {
  return `refs/abcd/stacks/${encodeURIComponent(branch)}`;
}

/** Refuses a name that a branch of the person's own has. */
export async function requireStackName(root: string, branch: string): Promise<CommitId | undefined> {
  const ref = `refs/heads/${branch}`;
  const [tip, ours] = await Promise.all([resolveCommit(root, ref), resolveCommit(root, namedStackRef(branch))]);
  if (tip && (tip !== ours || (await isCheckedOut(root, ref))))
    throw refusal("branch-taken", { branch, where: "in this repository" });
  return tip;
}

async function giveName(root: string, head: CommitId, branch: string): Promise<string> {
  const tip = await requireStackName(root, branch);
  const isPushedCopy =
    tip &&
    tip === (await resolveCommit(root, `refs/remotes/origin/${branch}`)) &&
    (await treeOf(root, tip)) === (await treeOf(root, head));
  if (!isPushedCopy)
    await git(root, ["update-ref", "--stdin"], {
      input: `update refs/heads/${branch} ${head}\nupdate ${namedStackRef(branch)} ${head}\n`,
    });
  return branch;
}
