import { existsSync } from "node:fs";
import { join } from "node:path";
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
  if (plan && (await mayRunUnwatched(request, plan.deadlineMs))) return;
  const handBack = (await readStep(request.id, "report"))?.kind;
  await releaseFor(request, {
    item: request.item,
    record: plan?.record,
    handBack,
  });
}

/** The checkout went while the session was at work. It may only have been moved, and the claim keeps it from launching again. */
async function mayRunUnwatched({ id, checkout }: SendRequest, deadlineMs: number): Promise<boolean> {
  const [launch, report, cancel] = await Promise.all([
    readStep(id, "launch"),
    readStep(id, "report"),
    readStep(id, "cancel"),
  ]);
  if (!launch || launch.refused || report || cancel || Date.now() >= Date.parse(launch.startedAt) + deadlineMs)
    return false;
  return !existsSync(join(checkout, ".git"));
}

async function claim(
  { id, item, checkout }: SendRequest,
  require?: reservations.Claim["require"],
): Promise<reservations.Act> {
  const { footprint } = await requireStep(id, "plan");
  // The longest lease there is, since laptops sleep.
  return reservations.claim(await openCheckout(checkout), {
    item,
    footprint,
    leaseMs: LONGEST_LEASE_MS,
    require,
    attempt: id,
  });
}
