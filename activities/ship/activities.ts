import { openCheckout } from "../../adapters/git/checkout.ts";
import { shipFiles } from "../../adapters/home/ships.ts";
import { claimReservation, releaseForRequest } from "../../adapters/origin/reservations.ts";
import type { ShipRequest } from "../../domain/hand-off/request.ts";
import { LONGEST_LEASE_MS } from "../../domain/reservation.ts";
import { checkShip } from "./check.ts";
import { explainStop, markPullReady, openPull } from "./pull.ts";
import { readPush } from "./push.ts";
import { askBot, readBot, review } from "./reviews.ts";

/** The activities that a ship's request authorises. */
export const shipActivities = {
  checkShip,
  reserve: reserveForShip,
  renew: reserveForShip,
  readPush,
  openPull,
  askBot,
  readBot,
  review,
  markPullReady,
  explainStop,
  release: releaseForShip,
};

/** Gives the length of the lease. */
async function reserveForShip({ id, item, checkout }: ShipRequest): Promise<number> {
  const { footprint } = await shipFiles.require(id, "plan");
  await claimReservation(await openCheckout(checkout), { item, footprint, leaseMs: LONGEST_LEASE_MS });
  return LONGEST_LEASE_MS;
}

async function releaseForShip(request: ShipRequest): Promise<void> {
  const plan = await shipFiles.read(request.id, "plan");
  // With no plan the check refused, and nothing was reserved.
  if (plan) await releaseForRequest(request, { item: request.item, record: plan.record });
}
