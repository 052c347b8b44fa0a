import { join } from "node:path";
import { type PassedGates, runPreflight } from "../adapters/gates/preflight.ts";
import type { Checkout } from "../adapters/git/checkout.ts";
import { fetchOrigin, type Origin } from "../adapters/git/fetch.ts";
import { forkPoint, resolveCommit } from "../adapters/git/history.ts";
import { hasUncommittedChanges } from "../adapters/git/porcelain.ts";
import { clonesFolder, ensureHome } from "../adapters/home/home.ts";
import { readPublishedProject } from "../adapters/project/project.ts";
import { removeFolder } from "../adapters/system/files.ts";
import { landingBranch } from "../domain/branches.ts";
import { type CommitId, ItemId } from "../domain/ids.ts";
import { ifRefused, refusal } from "../domain/refusal.ts";
import { currentCheckout, itemIn } from "./checkout.ts";
import { untilInterrupted } from "./interrupt.ts";
import { ui } from "./ui.ts";

export async function preflightRevision(named: string | undefined): Promise<PassedGates & { commit: CommitId }> {
  const checkout = await currentCheckout();
  const { root } = checkout;
  const name = await revisionFor(checkout, named ?? "HEAD");
  const commit = await resolveCommit(root, name);
  if (!commit) throw refusal("unknown-commit", { name });
  if (name === "HEAD" && (await hasUncommittedChanges(root)))
    ui.note("Uncommitted changes are left out: the gates run on HEAD, in a clean clone.");
  const next = "Mend it, commit, and run `abcd preflight` again.";
  return { commit, ...(await preflightCommit(checkout, await fetchOrigin(checkout), commit, next)) };
}

/** A full id names an item. Any shorter spelling of one gives way to a branch or a commit of that name. */
async function revisionFor(checkout: Checkout, typed: string): Promise<string> {
  if (!ItemId.safeParse(typed).success && (await resolveCommit(checkout.root, typed))) return typed;
  const item = await itemIn(checkout, typed).catch(ifRefused("bad-item"));
  return item ? landingBranch(item) : typed;
}

/** Runs origin's gates on a commit in this process. `next` is the advice for a failed gate. */
export async function preflightCommit(
  checkout: Checkout,
  origin: Origin,
  commit: CommitId,
  next: string,
): Promise<PassedGates> {
  const { root } = checkout;
  const { config } = await readPublishedProject(root, origin);
  await ensureHome();
  const clones = await clonesFolder(root, origin.base);
  const clone = join(clones, "preflight", commit);
  const base = await forkPoint(root, origin.base, commit);
  const passed = await untilInterrupted(() =>
    runPreflight({
      checkout,
      config,
      commit,
      base,
      clone,
      isCloneFresh: false,
      clones,
      logs: `${clone}-logs`,
      next,
      say: ui.note,
    }),
  );
  await removeFolder(clone);
  return passed;
}
