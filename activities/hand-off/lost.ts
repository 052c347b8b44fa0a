import type { SendRequest } from "../../domain/hand-off/request.ts";
import { isUnattended, type RemoteFacts, type Run } from "../../domain/hand-off/row.ts";
import type { ItemId } from "../../domain/ids.ts";
import type { Checkout } from "../git/checkout.ts";
import { listRequests } from "../home/requests.ts";
import { readStep } from "./step-files.ts";

/** The request behind a session that may still be at work, though its workflow is gone: with the database, say. */
export async function lostLaunch(
  checkout: Checkout,
  item: ItemId,
  run: Run | undefined,
  remote: RemoteFacts | undefined,
): Promise<SendRequest | undefined> {
  // An item that was only reserved by hand looks the same on origin.
  return isUnattended(item, run, remote) ? lastLaunch(checkout, item) : undefined;
}

/** This home's newest request for the item that started a session, or may have. */
export async function lastLaunch({ originKey }: Checkout, item: ItemId): Promise<SendRequest | undefined> {
  for (const request of (await listRequests()).toReversed()) {
    if (request.kind !== "send" || request.item !== item || request.originKey !== originKey) continue;
    const launch = await readStep(request.id, "launch");
    if (launch && !launch.refused) return request;
  }
  return undefined;
}
