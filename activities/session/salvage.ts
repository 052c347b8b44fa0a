import { attributionFaults } from "../../domain/attribution.ts";
import { isWork } from "../../domain/collect.ts";
import { commitOwn } from "../git/bookkeeping.ts";
import { git } from "../git/git.ts";
import { type Delivery, ownCommits, workTip } from "./push-work.ts";

const MESSAGE = "Keep the work of a session that stopped\n\nAssisted-by: abcd:dev\n";

/**
 * Commits that break the attribution rule cannot be pushed, and the machine is about to go. So those from the first
 * such commit on become one, with the same files and none of their messages.
 */
export async function salvageWork(delivery: Delivery): Promise<void> {
  const { root, session, attribution } = delivery;
  const { tip, isCheckedOut } = await workTip(delivery, { state: "stopped" });
  const commits = await ownCommits(delivery, tip);
  const first = commits.find((each) => isWork(each, session.item) && attributionFaults(each, attribution).length > 0);
  if (!first) return;
  const kept = await commitOwn(root, `${tip}^{tree}`, first.parents.slice(0, 1), MESSAGE);
  await git(root, ["update-ref", `refs/heads/${session.branch}`, kept]);
  if (isCheckedOut) await git(root, ["update-ref", "HEAD", kept]);
}
