import { join } from "node:path";
import { type Passed, runPreflight } from "../activities/gates/preflight.ts";
import { type Checkout, openCheckout } from "../activities/git/checkout.ts";
import { removeFolder } from "../activities/git/clone.ts";
import { fetchOrigin, type Origin } from "../activities/git/fetch.ts";
import { git } from "../activities/git/git.ts";
import { forkPoint, resolveCommit } from "../activities/git/history.ts";
import { clonesFolder } from "../activities/home/clones.ts";
import { ensureHome } from "../activities/home/home.ts";
import { readPublishedProject } from "../activities/project/project.ts";
import { landingBranch } from "../domain/branches.ts";
import { shortId } from "../domain/commit.ts";
import { NOTHING_CHECKED } from "../domain/hand-off/notes.ts";
import { type CommitId, ItemId } from "../domain/ids.ts";
import { isRefusal, refusal } from "../domain/refusal.ts";
import { itemIn } from "./hand-offs/item.ts";
import { untilInterrupted } from "./interrupt.ts";
import { note, type Outcome } from "./output.ts";

export async function run(named: string | undefined): Promise<Outcome> {
  const checkout = await openCheckout(process.cwd());
  const { root } = checkout;
  const name = await revisionFor(checkout, named ?? "HEAD");
  const commit = await resolveCommit(root, name);
  if (!commit) throw refusal("unknown-commit", { name });
  if (name === "HEAD" && (await git(root, ["status", "--porcelain"])) !== "")
    note("Uncommitted changes are left out: the gates run on HEAD, in a clean clone.");
  const next = "Mend it, commit, and run `abcd preflight` again.";
  const { receipt, notes } = await preflightCommit(checkout, await fetchOrigin(checkout), commit, next);
  const verdict = notes.includes(NOTHING_CHECKED)
    ? `${shortId(commit)} has a receipt, which names no gate.`
    : `The gates pass on ${shortId(commit)}, and it has a receipt.`;
  return {
    json: { commit, receipt, notes },
    text: [verdict, ...notes.map((text) => `Note: ${text}`), "Next: push it."].join("\n"),
  };
}

/** A full id names an item. Any shorter spelling of one gives way to a branch or a commit of that name. */
async function revisionFor(checkout: Checkout, typed: string): Promise<string> {
  if (!ItemId.safeParse(typed).success && (await resolveCommit(checkout.root, typed))) return typed;
  return itemIn(checkout, typed).then(landingBranch, (error: unknown) => {
    if (!isRefusal(error, "bad-item")) throw error;
    return typed;
  });
}

/** Runs origin's gates on a commit in this process. `next` is the advice for a failed gate. */
export async function preflightCommit(
  checkout: Checkout,
  origin: Origin,
  commit: CommitId,
  next: string,
): Promise<Passed> {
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
      say: note,
    }),
  );
  await removeFolder(clone);
  return passed;
}
