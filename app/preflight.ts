import type { PassedGates } from "../adapters/gates/preflight.ts";
import type { Checkout } from "../adapters/git/checkout.ts";
import { fetchOrigin } from "../adapters/git/fetch.ts";
import { gitIfAny } from "../adapters/git/git.ts";
import { resolveCommit } from "../adapters/git/history.ts";
import { hasUncommittedChanges } from "../adapters/git/porcelain.ts";
import { editFolder, readEditAt } from "../adapters/landing/edits.ts";
import { itemOf, LANDING_PREFIX, landingBranch } from "../domain/branches.ts";
import { type CommitId, ItemId } from "../domain/ids.ts";
import { ifRefused, refusal } from "../domain/refusal.ts";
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

  // While an edit is open, that is the item's work.
  const edited = name.startsWith(LANDING_PREFIX) ? itemOf(name) : undefined;
  const edit = edited ? await readEditAt(editFolder(checkout, edited)) : name === "HEAD" && (await readEditAt(root));
  if (edit && !edit.finishedAt) return { ...(await finishEdit({ checkout, item: edit.item })), item: edit.item };

  const commit = await resolveCommit(root, name);
  if (!commit) throw refusal("unknown-commit", { name });
  if (name === "HEAD" && (await hasUncommittedChanges(root)))
    ui.note("Uncommitted changes are left out: the gates run on HEAD, in a clean clone.");
  const next = "Mend it, commit, and run `abcd preflight` again.";
  return { commit, item, ...(await preflightCommit(checkout, await fetchOrigin(checkout), commit, next)) };
}

/** A full id names an item. Any shorter spelling of one gives way to a branch or a commit of that name. */
async function revisionFor(checkout: Checkout, typed: string): Promise<string> {
  if (!ItemId.safeParse(typed).success && (await resolveCommit(checkout.root, typed))) return typed;
  const item = await itemIn(checkout, typed).catch(ifRefused("bad-item"));
  return item ? landingBranch(item) : typed;
}
