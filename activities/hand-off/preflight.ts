import type { HandOffRequest } from "../../domain/hand-off/request.ts";
import { runPreflight } from "../gates/preflight.ts";
import { openCheckout } from "../git/checkout.ts";
import { journal, requestPath } from "../home/requests.ts";
import { readProjectAt } from "../project/project.ts";
import { createOnce } from "../system/files.ts";
import { requireStep } from "./step-files.ts";

/** Runs the gates on the landing commit, and gives the receipt's path. */
export async function preflight({ id, item, checkout }: HandOffRequest): Promise<string> {
  const { settingsAt, base, commit, worktree, clones } = await requireStep(id, "landing");
  const { config } = await readProjectAt(checkout, settingsAt);
  return runPreflight({
    checkout: await openCheckout(checkout),
    config,
    commit,
    base,
    clone: worktree,
    isCloneFresh: await createOnce(requestPath(id, "gates-started"), ""),
    clones,
    logs: requestPath(id, "gates"),
    next: `Run \`abcd retry ${item}\` to send the failure back to the agent, or \`abcd collect ${item}\` to check again.`,
    say: (text) => journal(id, text),
  });
}
