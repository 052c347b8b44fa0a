import { type PassedGates, runPreflight } from "../../adapters/gates/preflight.ts";
import { openCheckout } from "../../adapters/git/checkout.ts";
import { requireAttempt } from "../../adapters/home/attempts.ts";
import { journal, markGatesStarted, workPath } from "../../adapters/home/request-files.ts";
import { markPassed, promoteLanding } from "../../adapters/landing/local-branch.ts";
import { readProjectAt } from "../../adapters/project/project.ts";
import { landingBranch } from "../../domain/branches.ts";
import type { HandOffRequest } from "../../domain/hand-off/request.ts";
import type { RequestId } from "../../domain/ids.ts";
import { ifRefused } from "../../domain/refusal.ts";
import { planEvidence } from "../evidence/activities.ts";
import { removeEarlierPass } from "./old-clones.ts";

export interface CheckedWork extends PassedGates {
  readonly branch: string;
  /** The request for the runs that are to follow. */
  readonly evidence?: RequestId;
}

/** Runs the gates on the landing commit. */
export async function preflight(request: HandOffRequest): Promise<CheckedWork> {
  const { id, item, checkout } = request;
  const branch = landingBranch(item);
  const { landing } = await requireAttempt(id, "landing");
  const base = landing.floor ?? landing.base;
  const { settingsAt, commit, worktree, clones, branch: built = branch } = landing;
  const { config } = await readProjectAt(checkout, settingsAt);
  const kept = built === branch ? "" : ` ${branch} still has the earlier work, which passed.`;
  const opened = await openCheckout(checkout);
  const passed = await runPreflight({
    checkout: opened,
    config,
    commit,
    base,
    clone: worktree,
    isCloneFresh: await markGatesStarted(id),
    clones,
    runsAgain: true,
    logs: workPath(id, "gateLogs"),
    next: `Run \`abcd retry ${item}\` to send the failure back to the agent, \`abcd edit ${item}\` to mend it yourself, or \`abcd collect ${item}\` to check again.${kept}`,
    say: (text) => journal(id, text),
  });
  if (built !== branch) await promoteLanding(opened, item, landing);
  await markPassed(checkout, item, commit);
  // A clone that stays is left for `abcd prune`.
  await removeEarlierPass(opened, clones, id).catch(() => {});
  const after = (request.kind === "send" && request.drain) || id;
  // Evidence never stands in the way of a pass.
  const evidence = await planEvidence(opened, { item, commit, base, settingsAt, after }).catch(ifRefused());
  return { ...passed, branch, evidence: evidence?.id };
}
