import type { Checkout } from "../../activities/git/checkout.ts";
import type { Run } from "../../domain/hand-off/row.ts";
import type { ItemId } from "../../domain/ids.ts";
import { newestRuns, ownRun } from "../../workers/hand-offs.ts";
import { type Temporal, withTemporal } from "../../workers/temporal.ts";
import { note } from "../output.ts";

/** The newest run of each item, or of one. */
export async function readRuns(checkout: Checkout, only: ItemId | undefined): Promise<Map<ItemId, Run>> {
  return withTemporal(checkout, { say: note }, (temporal) =>
    only ? runsOfItem(temporal, only) : newestRuns(temporal.client, temporal.place.origin),
  );
}

async function runsOfItem({ client, place }: Temporal, item: ItemId): Promise<Map<ItemId, Run>> {
  const [own, listed] = await Promise.all([ownRun(client, place, item), newestRuns(client, place.origin, item)]);
  const other = listed.get(item)?.progress;
  // Visibility lags a little, so it wins only with a later run, which on a shared server may be a colleague's.
  const isLater = other && other.request !== own?.progress.request && other.updatedAt > (own?.progress.updatedAt ?? "");
  return own && (own.isOpen || !isLater) ? new Map([[item, own]]) : listed;
}
