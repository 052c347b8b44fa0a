import { fetchOrigin, type Origin } from "../activities/git/fetch.ts";
import { requireNoWorkWaiting } from "../activities/hand-off/sendable.ts";
import { readOpenItem } from "../activities/items/work-item.ts";
import { claim } from "../activities/reservations/reservations.ts";
import { readStandingHandBack } from "../activities/reservations/tips.ts";
import { refusal } from "../domain/refusal.ts";
import { DEFAULT_LEASE_MS, LONGEST_LEASE_MS } from "../domain/reservation.ts";
import { utcSeconds } from "../domain/text.ts";
import { locateItem } from "./hand-offs/item.ts";
import { parseDuration } from "./input.ts";
import { note, type Outcome } from "./output.ts";

export async function run(typed: string, options: { for?: string; takeOver?: true }): Promise<Outcome> {
  const leaseMs = options.for === undefined ? DEFAULT_LEASE_MS : parseDuration(options.for, "reserve");
  if (leaseMs > LONGEST_LEASE_MS)
    throw refusal("usage", { verb: "reserve", problem: "A reservation lasts at most 24 hours." });
  const { checkout, item } = await locateItem(typed);
  const origin = await fetchOrigin(checkout);
  const { footprint, record } = await readOpenItem(checkout, origin, item);
  const require = (now: Origin): Promise<void> => requireNoWorkWaiting(checkout.root, now, item);
  const { commit, reservation } = await claim(checkout, {
    item,
    footprint,
    leaseMs,
    takeOver: options.takeOver,
    require,
  });
  const handBack = await readStandingHandBack(checkout.root, origin, item, record);
  if (handBack) note(`${item} was handed back as ${handBack.kind}, and its record has not changed since.`);
  const expiresAt = utcSeconds(reservation.expiresAt);
  return {
    json: { item, commit, footprint, expiresAt },
    text: `${item} is yours until ${expiresAt}.\nNext: run this again to renew it, and \`abcd release ${item}\` when you are done.`,
  };
}
