import { join } from "node:path";
import { cloneForSession } from "../git/clone.ts";
import { git, tryGit } from "../git/git.ts";
import { holdsLogin, withUrlLogin } from "../git/url-login.ts";
import { readText } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import type { SessionContext } from "./host.ts";

/**
 * Where a host's tool runs: one clean clone of origin's default branch alone. A tool that uploads its working folder
 * finds nothing private there, and the path is fixed because some tools ask for trust once a folder.
 */
export function launchClone({ clones, checkout }: Pick<SessionContext, "clones" | "checkout">): string {
  return join(clones, `launch-${checkout.originKey}`);
}

export async function refreshLaunchClone(
  context: Pick<SessionContext, "clones" | "checkout" | "defaultBranch">,
): Promise<void> {
  const folder = launchClone(context);
  await withLock(folder, async () => {
    const isCurrent = await withUrlLogin(context.checkout, () => bringUpToDate(folder, context.defaultBranch));
    if (!isCurrent) await cloneForSession(context.checkout, folder);
  });
}

/** False where the clone is missing, or holds a login or anything but the default branch: it is then made again. */
async function bringUpToDate(folder: string, branch: string): Promise<boolean> {
  const config = await readText(join(folder, ".git", "config")).catch(() => undefined);
  if (config === undefined || holdsLogin(config)) return false;
  const branches = await tryGit(folder, ["for-each-ref", "--format=%(HEAD)%(refname)", "refs/heads", "refs/stash"]);
  if (branches.stdout.trim() !== `*refs/heads/${branch}`) return false;
  const tracking = `refs/remotes/origin/${branch}`;
  const refspec = `+refs/heads/${branch}:${tracking}`;
  const fetched = await tryGit(folder, ["fetch", "--verbose", "--no-auto-gc", "origin", refspec]);
  if (fetched.exitCode !== 0) return false;
  await git(folder, ["reset", "--hard", tracking]);
  await git(folder, ["clean", "-ffdx"]);
  return true;
}
