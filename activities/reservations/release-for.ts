import type { Request } from "../../domain/hand-off/request.ts";
import { isRefusal } from "../../domain/refusal.ts";
import { localPath, openCheckout } from "../git/checkout.ts";
import { removeFolder } from "../git/clone.ts";
import { git } from "../git/git.ts";
import { requestPath } from "../home/requests.ts";
import { writePrivate } from "../system/files.ts";
import { COPY_KEY, readCopyKey } from "./holder.ts";
import { type Release, release } from "./reservations.ts";

/** Releases on a workflow's way out, to which it is no fault that the item is another's by now. */
export async function releaseFor(request: Request, what: Release): Promise<void> {
  const isSameCopy = async (): Promise<boolean> => (await readCopyKey(request.checkout)) === request.copyKey;
  const standIn = requestPath(request.id, "stand-in");
  const releaseIn = async (root: string): Promise<unknown> => release(await openCheckout(root), what);
  const viaStandIn = async (): Promise<unknown> => releaseIn(await standInFor(request, standIn));
  // The checkout can also go while it is in use.
  const ifGone = async (error: unknown): Promise<unknown> =>
    (await isSameCopy()) ? Promise.reject(error) : viaStandIn();
  try {
    await ((await isSameCopy()) ? releaseIn(request.checkout).catch(ifGone) : viaStandIn());
  } catch (error) {
    if (!isRefusal(error, "item-held", "held-by-other-copy")) throw error;
  } finally {
    await removeFolder(standIn);
  }
}

/** An empty repository that speaks for a working copy which has been deleted, cleaned or cloned again. */
async function standInFor({ originUrl, copyKey }: Request, folder: string): Promise<string> {
  await removeFolder(folder);
  await writePrivate(localPath(folder, ...COPY_KEY), `${copyKey}\n`);
  await git(folder, ["init"]);
  await git(folder, ["remote", "add", "--", "origin", originUrl]);
  return folder;
}
