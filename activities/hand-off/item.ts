import type { Checkout } from "../../adapters/git/checkout.ts";
import type { Origin } from "../../adapters/git/fetch.ts";
import { readWorkRecord } from "../../adapters/landing/work-records.ts";
import { trackerOf } from "../../adapters/trackers/registry.ts";
import type { WorkItem } from "../../adapters/trackers/tracker.ts";
import type { ItemId } from "../../domain/ids.ts";

/** An open item that has work. The blockers on whose work that is built do not count. */
export async function readItemWithWork(checkout: Checkout, origin: Origin, item: ItemId): Promise<WorkItem> {
  const below = (await readWorkRecord(checkout, item)).floors?.at(-1)?.on.map((blocker) => blocker.item);
  return trackerOf(item).readOpen(checkout, origin, item, below);
}
