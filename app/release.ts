import { fetchOrigin } from "../adapters/git/fetch.ts";
import { releaseReservation } from "../adapters/origin/reservations.ts";
import { trackerOf } from "../adapters/trackers/registry.ts";
import type { ItemId } from "../domain/ids.ts";
import { refusal } from "../domain/refusal.ts";
import { locateItem } from "./checkout.ts";
import { findRunAtWork } from "./follow.ts";
import { requireNotShipping } from "./rows/ships.ts";

/** Gives up a reservation that no workflow holds. */
export async function releaseItem(typed: string, takeOver?: true): Promise<{ item: ItemId; released: boolean }> {
  const { checkout, item } = await locateItem(typed);
  await requireNotShipping(checkout, item);
  if (await findRunAtWork(checkout, item)) throw refusal("still-running", { item });
  // An item that is finished, or gone, can still be released.
  const open = await trackerOf(item)
    .readOpen(checkout, await fetchOrigin(checkout), item)
    .catch(() => undefined);
  const act = await releaseReservation(checkout, { item, record: open?.record, takeOver });
  return { item, released: act !== undefined };
}
