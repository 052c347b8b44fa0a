import type { PassedGates } from "../adapters/gates/preflight.ts";
import type { Checkout } from "../adapters/git/checkout.ts";
import { fetchOrigin } from "../adapters/git/fetch.ts";
import { gitIfAny } from "../adapters/git/git.ts";
import { resolveCommit } from "../adapters/git/history.ts";
import { hasUncommittedChanges } from "../adapters/git/porcelain.ts";
import { type Edit, editFolder, isSpent, readEditAt } from "../adapters/landing/edits.ts";
import { readLandingTip } from "../adapters/landing/local-branch.ts";
import { updateWorkRecord } from "../adapters/landing/work-records.ts";
import { itemOf, LANDING_PREFIX, landingBranch } from "../domain/branches.ts";
import { type CommitId, ItemId } from "../domain/ids.ts";
import { fullReason, ifRefused, isRefusal, reasonFor, refusal } from "../domain/refusal.ts";
import { currentCheckout, currentRoot, itemIn } from "./checkout.ts";
import { finishEdit } from "./edit.ts";
import { preflightCommit } from "./gates.ts";
import { ui } from "./ui.ts";

export async function preflightRevision(
  named: string | undefined,
): Promise<PassedGates & { commit: CommitId; item?: ItemId }> {
  const [checkout, root] = await Promise.all([currentCheckout(), currentRoot()]);
  const name = await revisionFor(checkout, named ?? "HEAD");
  const ref = await gitIfAny(root, [
    "rev-parse",
    "--verify",
    "--quiet",
    "--symbolic-full-name",
    "--end-of-options",
    name,
  ]);
  const item = ref?.startsWith(`refs/heads/${LANDING_PREFIX}`) ? itemOf(ref) : undefined;

  const edit = name === "HEAD" ? await readEditAt(root) : name !== named && (await editedWork(checkout, itemOf(name)));
  if (edit && !edit.finishedAt) return { ...(await finishEdit({ checkout, item: edit.item })), item: edit.item };

  const commit = await resolveCommit(root, name);
  if (!commit) throw refusal("unknown-commit", { name });
  if (name === "HEAD" && (await hasUncommittedChanges(root)))
    ui.note("Uncommitted changes are left out: the gates run on HEAD, in a clean clone.");
  const next = "Mend it, commit, and run `abcd preflight` again.";
  try {
    const passed = await preflightCommit(checkout, await fetchOrigin(checkout), commit, next);
    if (item)
      await updateWorkRecord(checkout, item, ({ breaks }) => ({ breaks: breaks?.trees.length ? breaks : undefined }));
    return { commit, item, ...passed };
  } catch (error) {
    if (item && isRefusal(error, "gate-failed")) {
      const reason = reasonFor("breaks-gates", {
        item,
        where: "as its branch stands",
        failure: fullReason(error).message,
      });
      await updateWorkRecord(checkout, item, () => ({ breaks: { tip: commit, with: [], trees: [], reason } }));
    }
    throw error;
  }
}

/** The item's edit, if that is where the person has last worked on it. */
async function editedWork(checkout: Checkout, item: ItemId | undefined): Promise<Edit | undefined> {
  const edit = item && (await readEditAt(editFolder(checkout, item)));
  const isLatest = edit && edit.replaces === (await readLandingTip(checkout.root, item)) && !(await isSpent(edit));
  return isLatest ? edit : undefined;
}

/** A full id names an item. Any shorter spelling of one gives way to a branch or a commit of that name. */
async function revisionFor(checkout: Checkout, typed: string): Promise<string> {
  if (!ItemId.safeParse(typed).success && (await resolveCommit(checkout.root, typed))) return typed;
  const item = await itemIn(checkout, typed).catch(ifRefused("bad-item"));
  return item ? landingBranch(item) : typed;
}
