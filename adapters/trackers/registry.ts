import type { ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { issueTracker } from "./issues/tracker.ts";
import { ledgerTracker } from "./ledger/tracker.ts";
import { throwawayTracker } from "./throwaway.ts";
import type { ItemStanding, Tracker } from "./tracker.ts";

export const trackers: readonly Tracker[] = [ledgerTracker, issueTracker];

export function trackerOf(id: ItemId): Tracker {
  const tracker = [throwawayTracker, ...trackers].find((each) => each.owns(id));
  if (!tracker) throw refusal("bad-item", { text: id });
  return tracker;
}

export async function readStandings(
  checkout: Checkout,
  origin: Origin,
  ids: readonly ItemId[],
): Promise<Map<ItemId, ItemStanding>> {
  const standings = new Map<ItemId, ItemStanding>();
  for (const tracker of trackers) {
    const own = ids.filter((id) => tracker.owns(id));
    for (const standing of own.length > 0 ? await tracker.readStandings(checkout, origin, own) : [])
      standings.set(standing.id, standing);
  }
  return standings;
}
