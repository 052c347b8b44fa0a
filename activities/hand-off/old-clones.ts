import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { git } from "../../adapters/git/git.ts";
import { keepExisting } from "../../adapters/git/objects.ts";
import { uncommittedPaths } from "../../adapters/git/status.ts";
import { readAttempt } from "../../adapters/home/attempts.ts";
import { readRequest } from "../../adapters/home/requests.ts";
import { readText, removeFolder, writePrivate } from "../../adapters/system/files.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import { RequestId } from "../../domain/ids.ts";
import { plannedSession, sessionStatus } from "./session.ts";

/**
 * Work that has passed is in the checkout, so its clones, with all that `prepare` installed, are only a cost. Those of the
 * repository's latest pass stay, for a script that goes on in `landing.worktree`.
 */
export async function removeEarlierPass(checkout: Checkout, clones: string, passed: RequestId): Promise<void> {
  const file = join(clones, "latest-pass");
  const earlier = RequestId.safeParse(await readText(file)).data;
  await writePrivate(file, passed);
  if (!earlier || earlier === passed) return;
  const [{ landing }, request] = await Promise.all([readAttempt(earlier), readRequest(earlier)]);
  if (landing) await removeFolder(landing.worktree);
  if (request?.kind === "send") await removeSessionClone(checkout, request);
}

/** Only once the agent has ended, and only if it left nothing there that the checkout lacks. */
async function removeSessionClone({ root }: Checkout, request: SendRequest): Promise<void> {
  const planned = await plannedSession(request);
  const folder = planned.driver.sessionFolder?.(planned.context);
  if (!folder || !existsSync(folder) || (await sessionStatus(planned)).state !== "ended") return;
  const tips = (await git(folder, ["rev-parse", "HEAD", "--branches", "--glob=refs/stash*"])).split("\n");
  const isKept = (await keepExisting(root, tips, String)).length === tips.length;
  if (isKept && (await uncommittedPaths(folder)).length === 0) await removeFolder(folder);
}
