import { join } from "node:path";
import { runPreflight } from "../activities/gates/preflight.ts";
import { type Checkout, openCheckout } from "../activities/git/checkout.ts";
import { removeFolder } from "../activities/git/clone.ts";
import { fetchOrigin, type Origin } from "../activities/git/fetch.ts";
import { git } from "../activities/git/git.ts";
import { forkPoint, resolveCommit } from "../activities/git/history.ts";
import { clonesFolder } from "../activities/home/clones.ts";
import { ensureHome } from "../activities/home/home.ts";
import { readPublishedProject } from "../activities/project/project.ts";
import { landingBranch } from "../domain/branches.ts";
import { type CommitId, ItemId } from "../domain/ids.ts";
import { refusal } from "../domain/refusal.ts";
import { untilInterrupted } from "./interrupt.ts";
import { note, type Outcome } from "./output.ts";

export async function run(named: string | undefined): Promise<Outcome> {
  const checkout = await openCheckout(process.cwd());
  const { root } = checkout;
  const item = ItemId.safeParse(named).data;
  const name = item ? landingBranch(item) : (named ?? "HEAD");
  const commit = await resolveCommit(root, name);
  if (!commit) throw refusal("unknown-commit", { name });
  if (name === "HEAD" && (await git(root, ["status", "--porcelain"])) !== "")
    note("Uncommitted changes are left out: the gates run on HEAD, in a clean clone.");
  const next = "Mend it, commit, and run `abcd preflight` again.";
  const receipt = await preflightCommit(checkout, await fetchOrigin(checkout), commit, next);
  return {
    json: { commit, receipt },
    text: `The gates pass on ${commit.slice(0, 12)}, and it has a receipt.\nNext: push it.`,
  };
}

/** Runs origin's gates on a commit in this process, and gives the receipt's path. `next` is the advice for a failed gate. */
export async function preflightCommit(
  checkout: Checkout,
  origin: Origin,
  commit: CommitId,
  next: string,
): Promise<string> {
  const { root } = checkout;
  const { config } = await readPublishedProject(root, origin);
  await ensureHome();
  const clones = await clonesFolder(root, origin.base);
  const clone = join(clones, "preflight", commit);
  const base = await forkPoint(root, origin.base, commit);
  const receipt = await untilInterrupted(() =>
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
      say: note,
    }),
  );
  await removeFolder(clone);
  return receipt;
}
