import { join } from "node:path";
import { planEvidence } from "../activities/evidence/activities.ts";
import type { Preflight } from "../adapters/gates/gate-clone.ts";
import type { PassedGates } from "../adapters/gates/preflight.ts";
import { runPreflight } from "../adapters/gates/preflight.ts";
import type { Checkout } from "../adapters/git/checkout.ts";
import type { Origin } from "../adapters/git/fetch.ts";
import { forkPoint } from "../adapters/git/history.ts";
import { clonesFolder, ensureHome } from "../adapters/home/home.ts";
import { readPublishedProject } from "../adapters/project/project.ts";
import { removeFolder } from "../adapters/system/files.ts";
import type { CommitId, ItemId } from "../domain/ids.ts";
import { untilInterrupted } from "./interrupt.ts";
import { onTemporal } from "./temporal.ts";
import { ui } from "./ui.ts";

/** Runs origin's gates on a commit in this process. `next` is the advice for a failed gate. */
export async function preflightCommit(
  checkout: Checkout,
  origin: Origin,
  commit: CommitId,
  next: string,
): Promise<PassedGates> {
  const { root } = checkout;
  const { config } = await readPublishedProject(root, origin);
  return runGatesHere({ checkout, config, commit, base: await forkPoint(root, origin.base, commit), next });
}

export async function runGatesHere(
  run: Pick<Preflight, "checkout" | "config" | "commit" | "base" | "next" | "isRehearsal">,
): Promise<PassedGates> {
  await ensureHome();
  const clones = await clonesFolder(run.checkout.root, run.base);
  const clone = join(clones, "preflight", run.commit);
  const passed = await untilInterrupted(() =>
    runPreflight({ ...run, clone, isCloneFresh: false, clones, logs: `${clone}-logs`, say: ui.note }),
  );
  await removeFolder(clone);
  return passed;
}

/** Has the tests tried of work that the person has just had checked. */
export async function askForEvidence(
  checkout: Checkout,
  { base: settingsAt }: Origin,
  item: ItemId,
  commit: CommitId,
): Promise<void> {
  const base = await forkPoint(checkout.root, settingsAt, commit);
  const request = await planEvidence(checkout, { item, commit, base, settingsAt });
  if (request) await onTemporal(checkout, (temporal) => temporal.startEvidence(request.id), [request.id]);
}
