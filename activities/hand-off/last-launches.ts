import type { SendRequest } from "../../domain/hand-off/request.ts";
import type { ItemId } from "../../domain/ids.ts";
import type { Checkout } from "../git/checkout.ts";
import { listRequests } from "../home/requests.ts";
import { readStep } from "./step-files.ts";

/** For each item, this home's newest request that started a session, or may have. */
export async function lastLaunches(
  { originKey }: Checkout,
  items: readonly ItemId[],
): Promise<Map<ItemId, SendRequest>> {
  const launches = new Map<ItemId, SendRequest>();
  if (items.length === 0) return launches;
  for (const request of (await listRequests()).toReversed()) {
    if (request.kind !== "send" || request.originKey !== originKey) continue;
    if (!items.includes(request.item) || launches.has(request.item)) continue;
    const launch = await readStep(request.id, "launch");
    if (launch && !launch.refused) launches.set(request.item, request);
  }
  return launches;
}
