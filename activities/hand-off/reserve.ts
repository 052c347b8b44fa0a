import type { SendRequest } from "../../domain/hand-off/request.ts";
import { LONGEST_LEASE_MS } from "../../domain/reservation.ts";
import { openCheckout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { releaseFor } from "../reservations/release-for.ts";
import * as reservations from "../reservations/reservations.ts";
import { requireNoWorkWaiting } from "./sendable.ts";
import { readStep, requireStep, writeStep } from "./step-files.ts";

/** Gives the length of the lease. */
export async function reserve(request: SendRequest): Promise<number> {
  // Another machine may have run a whole hand-off, and released, since the check.
  const require = (origin: Origin): Promise<void> => requireNoWorkWaiting(request.checkout, origin, request.item);
  const { commit } = await claim(request, request.retry ? undefined : require);
  await writeStep(request.id, "reservation", { commit });
  return LONGEST_LEASE_MS;
}

export async function renew(request: SendRequest): Promise<void> {
  await requireStep(request.id, "reservation");
  await claim(request);
}

export async function release(request: SendRequest): Promise<void> {
  const plan = await readStep(request.id, "plan");
  // With no plan the check refused, and only a drain reserves before that.
  if (!plan && !request.drain) return;
  const handBack = (await readStep(request.id, "report"))?.kind;
  await releaseFor(request, {
    item: request.item,
    record: plan?.record,
    handBack,
  });
}

async function claim(
  { id, item, checkout }: SendRequest,
  require?: reservations.Claim["require"],
): Promise<reservations.Act> {
  const { footprint } = await requireStep(id, "plan");
  // The longest lease there is, since laptops sleep.
  return reservations.claim(await openCheckout(checkout), { item, footprint, leaseMs: LONGEST_LEASE_MS, require });
}
