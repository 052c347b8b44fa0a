import type { SendRequest } from "../../domain/hand-off/request.ts";
import type { ItemId } from "../../domain/ids.ts";
import type { Checkout } from "../git/checkout.ts";
import { resolveCommit } from "../git/history.ts";
import { listRequests } from "../home/requests.ts";
import { readStep } from "./step-files.ts";

/** For each item, this home's newest request that started a session, or may have. */
export async function lastLaunches(
  { root, originKey }: Checkout,
  items: readonly ItemId[],
): Promise<Map<ItemId, SendRequest>> {
  const launches = new Map<ItemId, SendRequest>();
  if (items.length === 0) return launches;
  for (const request of (await listRequests()).toReversed()) {
    if (request.kind !== "send" || !items.includes(request.item) || launches.has(request.item)) continue;
    if (request.originKey !== originKey && !(await wasReservedIn(root, request))) continue;
    const launch = await readStep(request.id, "launch");
    if (launch && !launch.refused) launches.set(request.item, request);
  }
  return launches;
}

/** Tells a launch for this repository that was made under another of its URLs. */
async function wasReservedIn(root: string, { id }: SendRequest): Promise<boolean> {
  const reservation = await readStep(id, "reservation");
  return reservation !== undefined && (await resolveCommit(root, reservation.commit)) !== undefined;
}
