import { join } from "node:path";
import { planEvidence } from "../activities/evidence/activities.ts";
import type { PassedGates } from "../adapters/gates/preflight.ts";
import { runPreflight } from "../adapters/gates/preflight.ts";
import type { Checkout } from "../adapters/git/checkout.ts";
import type { Origin } from "../adapters/git/fetch.ts";
import { forkPoint } from "../adapters/git/history.ts";
import { clonesFolder, ensureHome } from "../adapters/home/home.ts";
import { readPublishedProject } from "../adapters/project/project.ts";
import { removeFolder } from "../adapters/system/files.ts";
import type { CommitId, ItemId } from "../domain/ids.ts";
import { startEvidence } from "../workers/client/hand-offs.ts";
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

/** Has the tests tried of work that the person has just had checked. */
export async function askForEvidence(
  checkout: Checkout,
  { base: settingsAt }: Origin,
  item: ItemId,
  commit: CommitId,
): Promise<void> {
  const base = await forkPoint(checkout.root, settingsAt, commit);
  const request = await planEvidence(checkout, { item, commit, base, settingsAt });
  if (request) await onTemporal(checkout, (temporal) => startEvidence(temporal, request.id), [request.id]);
}
