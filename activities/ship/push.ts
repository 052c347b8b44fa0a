import { openCheckout } from "../../adapters/git/checkout.ts";
import { peekOrigin } from "../../adapters/git/fetch.ts";
import { gitComplaint } from "../../adapters/git/git.ts";
import { tryPush } from "../../adapters/git/own-commits.ts";
import { noteOnOwnPushHook } from "../../adapters/git/own-hook.ts";
import { readReviews, shipFiles, shipsOf } from "../../adapters/home/ships.ts";
import type { ShipRequest } from "../../domain/hand-off/request.ts";
import { Refusal, reasonFor, refusal } from "../../domain/refusal.ts";

/** Runs in the verb, through the person's hooks, and leaves the outcome for `readPush`. Gives what abcd's hook said. */
export async function pushHead({ id, item, checkout, head, branch, pushesEarly }: ShipRequest): Promise<string> {
  // The workflow says when to push, but only the home says whether.
  const { reviewers } = await shipFiles.require(id, "plan");
  const passed = (await readReviews(id)).filter(({ by, result }) => by === "reviewer" && result !== "blocking");
  if (!pushesEarly && passed.length < reviewers.length) throw refusal("not-authorised", {});
  // Not under the fetch lock: the push hook fetches.
  return shipFiles.withLock(id, "push", async () => {
    if (await shipFiles.read(id, "push")) return "";
    const hookNotes = await noteOnOwnPushHook(await openCheckout(checkout), head);
    const { exitCode, stdout, stderr } = await tryPush(checkout, head, branch, { hooks: true });
    const at = new Date().toISOString();
    const refused = {
      reason: reasonFor("ship-push-failed", { item, branch }),
      detail: [gitComplaint(`${stdout}\n${stderr}`), ...hookNotes].join("\n"),
    };
    await shipFiles.write(id, "push", exitCode === 0 ? { at } : { at, refused });
    return exitCode === 0 ? [...(stderr.match(/^pre-push:.*/gm) ?? []), ...hookNotes].join("\n") : "";
  });
}

/** When the head was pushed; null while it has not been. */
export async function readPush(request: ShipRequest): Promise<string | null> {
  const { id, branch, head } = request;
  const push = await shipFiles.read(id, "push");
  if (!push || push.refused) {
    // The verb may have died after its push, or lost origin's answer.
    const isThere = (await peekOrigin(await openCheckout(request.checkout))).branches.get(branch) === head;
    if (!isThere && push?.refused) throw new Refusal(push.refused.reason, push.refused.detail);
    if (!isThere) return null;
  }
  const pushedAt = (await earlierClock(request)) ?? push?.at ?? new Date().toISOString();
  await shipFiles.write(id, "clock", { pushedAt });
  return pushedAt;
}

/** Shipping the same head again gives the bots no more time, unless they never had a pull request to review. */
async function earlierClock({ originKey, item, head }: ShipRequest): Promise<string | undefined> {
  for (const ship of await shipsOf(originKey, item)) {
    if (ship.head === head && (await shipFiles.read(ship.id, "pull")))
      return (await shipFiles.require(ship.id, "clock")).pushedAt;
  }
  return undefined;
}
