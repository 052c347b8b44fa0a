import { openCheckout, repositoryRoot } from "../adapters/git/checkout.ts";
import { fetchOrigin } from "../adapters/git/fetch.ts";
import { git } from "../adapters/git/git.ts";
import { ruleForSessions } from "../domain/attribution.ts";
import { detectSession, readReservationStatus } from "./detect.ts";
import { asUserWhoCanPush } from "./machine/drop-root.ts";
import { pushProgress } from "./push-work.ts";

/** Pushes the session's branch, until it has reported. Gives why that failed, if it did. */
export async function pushCommits(): Promise<string | undefined> {
  const root = await repositoryRoot(process.cwd());
  const { begun: session, connector, project } = await detectSession(root);
  // During a rebase, HEAD is on no branch.
  const isAtWork = connector && session?.base && !session.reportedAt;
  if (!isAtWork || (await git(root, ["branch", "--show-current"])) !== session.branch) return undefined;
  return asUserWhoCanPush(root, async () => {
    const origin = await fetchOrigin(await openCheckout(root));
    const { isSuperseded } = await readReservationStatus(root, origin, session);
    const attribution = ruleForSessions(project.config.attribution);
    return isSuperseded ? undefined : (await pushProgress({ root, session, origin, isSuperseded, attribution })).why;
  });
}
