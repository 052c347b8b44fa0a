import type { Checkout } from "../../activities/git/checkout.ts";
import type { Run } from "../../domain/hand-off/row.ts";
import type { ItemId } from "../../domain/ids.ts";
import { newestRuns, ownRun } from "../../workers/hand-offs.ts";
import { withTemporal } from "../../workers/temporal.ts";
import { note } from "../output.ts";

/** The newest run of each item, or of one. Visibility lags a little, so for that one and for `exact` it asks the run too. */
export async function readRuns(
  checkout: Checkout,
  only: ItemId | undefined,
  exact: readonly ItemId[],
): Promise<Map<ItemId, Run>> {
  return withTemporal(checkout, { say: note }, async ({ client, place }) => {
    const runs = await newestRuns(client, place.origin, only);
    for (const item of only ? [only] : exact.filter((each) => runs.get(each)?.isOpen !== false)) {
      const own = await ownRun(client, place, item);
      if (own && (own.isOpen || !isLater(runs.get(item), own))) runs.set(item, own);
    }
    return runs;
  });
}

/** On a shared server, a later run may be a colleague's. */
function isLater(listed: Run | undefined, { progress: own }: Run): boolean {
  return listed !== undefined && listed.progress.request !== own.request && listed.progress.updatedAt > own.updatedAt;
}
