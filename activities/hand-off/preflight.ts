import { landingBranch } from "../../domain/branches.ts";
import type { HandOffRequest } from "../../domain/hand-off/request.ts";
import { promoteLanding } from "../collect/landing-branch.ts";
import { markPassed } from "../collect/passed-work.ts";
import { type Passed, runPreflight } from "../gates/preflight.ts";
import { openCheckout } from "../git/checkout.ts";
import { journal, requestPath } from "../home/requests.ts";
import { readProjectAt } from "../project/project.ts";
import { createOnce } from "../system/files.ts";
import { requireStep } from "./step-files.ts";

export interface CheckedWork extends Passed {
  readonly branch: string;
}

/** Runs the gates on the landing commit. */
export async function preflight({ id, item, checkout }: HandOffRequest): Promise<CheckedWork> {
  const branch = landingBranch(item);
  const { settingsAt, base, commit, worktree, clones, branch: built = branch } = await requireStep(id, "landing");
  const { config } = await readProjectAt(checkout, settingsAt);
  const kept = built === branch ? "" : ` ${branch} still has the earlier work, which passed.`;
  const passed = await runPreflight({
    checkout: await openCheckout(checkout),
    config,
    commit,
    base,
    clone: worktree,
    isCloneFresh: await createOnce(requestPath(id, "gates-started"), ""),
    clones,
    logs: requestPath(id, "gates"),
    next: `Run \`abcd retry ${item}\` to send the failure back to the agent, or \`abcd collect ${item}\` to check again.${kept}`,
    say: (text) => journal(id, text),
  });
  if (built !== branch) await promoteLanding(checkout, item, commit);
  await markPassed(checkout, item, commit);
  return { ...passed, branch };
}
