import { requireNoWorkWaiting } from "../activities/hand-off/sendable.ts";
import { fetchOrigin, type Origin } from "../adapters/git/fetch.ts";
import { readStandingHandBack } from "../adapters/origin/reservation-tips.ts";
import { claimReservation } from "../adapters/origin/reservations.ts";
import { trackerOf } from "../adapters/trackers/registry.ts";
import type { CommitId, ItemId } from "../domain/ids.ts";
import { utcSeconds } from "../domain/text.ts";
import { locateItem } from "./checkout.ts";
import { ui } from "./ui.ts";

export async function reserveItem(
  typed: string,
  leaseMs: number,
  takeOver?: true,
): Promise<{ item: ItemId; commit: CommitId; footprint: readonly string[]; expiresAt: string }> {
  const { checkout, item } = await locateItem(typed);
  const origin = await fetchOrigin(checkout);
  const { footprint, record } = await trackerOf(item).readOpen(checkout, origin, item);
  const require = (now: Origin): Promise<void> => requireNoWorkWaiting(checkout, now, item);
  const claim = { item, footprint, leaseMs, takeOver, require };
  const { commit, reservation } = await claimReservation(checkout, claim);
  const handBack = await readStandingHandBack(checkout.root, origin, item, record);
  if (handBack) ui.note(`${item} was handed back as ${handBack.kind}, and its record has not changed since.`);
  return { item, commit, footprint, expiresAt: utcSeconds(reservation.expiresAt) };
}
