import { existsSync } from "node:fs";
import { join } from "node:path";
import { openCheckout } from "../../adapters/git/checkout.ts";
import type { Origin } from "../../adapters/git/fetch.ts";
import { attemptFiles, readAttempt, requireAttempt } from "../../adapters/home/attempts.ts";
import {
  type Claim,
  claimReservation,
  type PushedReservation,
  releaseForRequest,
} from "../../adapters/origin/reservations.ts";
import { deleteSignsOfLife } from "../../adapters/origin/signs-of-life.ts";
import { type Attempt, hasSession, isPastDeadline } from "../../domain/hand-off/attempt.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import { ifRefused } from "../../domain/refusal.ts";
import { LONGEST_LEASE_MS } from "../../domain/reservation.ts";
import { requireNoWorkWaiting } from "./sendable.ts";
import { closeSession } from "./usage.ts";

/** Gives the length of the lease. */
export async function reserve(request: SendRequest): Promise<number> {
  // Another machine may have run a whole hand-off, and released, since the check.
  const require = async (origin: Origin): Promise<void> =>
    requireNoWorkWaiting(await openCheckout(request.checkout), origin, request.item);
  const { commit } = await claimForHandOff(request, request.retry ? undefined : require);
  await attemptFiles.write(request.id, "reservation", { commit });
  return LONGEST_LEASE_MS;
}

export async function renew(request: SendRequest): Promise<void> {
  await requireAttempt(request.id, "reservation");
  await claimForHandOff(request);
}

export async function release(request: SendRequest): Promise<void> {
  // Whatever becomes of this, the item must be released.
  await closeSession(request).catch(() => {});
  const attempt = await readAttempt(request.id);
  // A check that refused has reserved nothing, and only a drain reserves before it.
  if ((attempt.stage === "requested" && !request.drain) || (await mayRunUnwatched(request, attempt))) return;
  await releaseForRequest(request, {
    item: request.item,
    record: attempt.plan?.record,
    handBack: attempt.report?.kind,
  });
  if (attempt.launch) await deleteSignsOfLife(request.checkout, [request.item]).catch(ifRefused());
}

/** The checkout went while the session was at work. It may only have been moved, and the claim keeps it from launching again. */
async function mayRunUnwatched({ id, checkout }: SendRequest, attempt: Attempt): Promise<boolean> {
  const mayRun = attempt.stage === "launched" && hasSession(attempt) && !isPastDeadline(attempt, new Date());
  return mayRun && !existsSync(join(checkout, ".git")) && !(await attemptFiles.read(id, "cancel"));
}

async function claimForHandOff(
  { id, item, checkout }: SendRequest,
  require?: Claim["require"],
): Promise<PushedReservation> {
  const { footprint } = (await requireAttempt(id, "plan")).plan;
  // The longest lease there is, since laptops sleep.
  const claim = { item, footprint, leaseMs: LONGEST_LEASE_MS, require, attempt: id };
  return claimReservation(await openCheckout(checkout), claim);
}
