import { reserveItem } from "../app/reserve.ts";
import { parseDuration } from "../domain/duration.ts";
import { misuse } from "../domain/refusal.ts";
import { DEFAULT_LEASE_MS, LONGEST_LEASE_MS } from "../domain/reservation.ts";
import type { Outcome } from "./output.ts";

export async function run(typed: string, options: { for?: string; takeOver?: true }): Promise<Outcome> {
  const leaseMs = options.for === undefined ? DEFAULT_LEASE_MS : parseDuration(options.for, "reserve");
  if (leaseMs > LONGEST_LEASE_MS) throw misuse("reserve", "A reservation lasts at most 24 hours.");
  const reserved = await reserveItem(typed, leaseMs, options.takeOver);
  const { item, expiresAt } = reserved;
  return {
    json: reserved,
    text: `${item} is yours until ${expiresAt}.\nNext: run this again to renew it, and \`abcd release ${item}\` when you are done.`,
  };
}
