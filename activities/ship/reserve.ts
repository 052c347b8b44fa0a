import type { ShipRequest } from "../../domain/hand-off/request.ts";
import { LONGEST_LEASE_MS } from "../../domain/reservation.ts";
import { openCheckout } from "../git/checkout.ts";
import { releaseFor } from "../reservations/release-for.ts";
import { claim } from "../reservations/reservations.ts";
import { readStep, requireStep } from "./records.ts";

/** Gives the length of the lease. */
export async function reserve({ id, item, checkout }: ShipRequest): Promise<number> {
  const { footprint } = await requireStep(id, "plan");
  await claim(await openCheckout(checkout), { item, footprint, leaseMs: LONGEST_LEASE_MS });
  return LONGEST_LEASE_MS;
}

export async function release(request: ShipRequest): Promise<void> {
  const plan = await readStep(request.id, "plan");
  // With no plan the check refused, and nothing was reserved.
  if (plan) await releaseFor(request, { item: request.item, record: plan.record });
}
