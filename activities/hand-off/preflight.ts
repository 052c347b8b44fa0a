import { type PassedGates, runPreflight } from "../../adapters/gates/preflight.ts";
import { openCheckout } from "../../adapters/git/checkout.ts";
import { requireAttempt } from "../../adapters/home/attempts.ts";
import { journal, markGatesStarted, workPath } from "../../adapters/home/request-files.ts";
import { markPassed, promoteLanding } from "../../adapters/landing/local-branch.ts";
import { readProjectAt } from "../../adapters/project/project.ts";
import { landingBranch } from "../../domain/branches.ts";
import type { HandOffRequest } from "../../domain/hand-off/request.ts";

export interface CheckedWork extends PassedGates {
  readonly branch: string;
}

/** Runs the gates on the landing commit. */
export async function preflight({ id, item, checkout }: HandOffRequest): Promise<CheckedWork> {
  const branch = landingBranch(item);
  const { landing } = await requireAttempt(id, "landing");
  const { settingsAt, base, commit, worktree, clones, branch: built = branch } = landing;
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
    logs: workPath(id, "gateLogs"),
    next: `Run \`abcd retry ${item}\` to send the failure back to the agent, \`abcd edit ${item}\` to mend it yourself, or \`abcd collect ${item}\` to check again.${kept}`,
    say: (text) => journal(id, text),
  });
  if (built !== branch) await promoteLanding(opened, item, landing);
  await markPassed(checkout, item, commit);
  return { ...passed, branch };
}
