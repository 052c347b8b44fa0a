import { findForge } from "../../activities/forge/address.ts";
import type { Checkout } from "../../activities/git/checkout.ts";
import { readStep, shipsOfLandings } from "../../activities/ship/records.ts";
import type { ShipRequest } from "../../domain/hand-off/request.ts";
import type { Row } from "../../domain/hand-off/row.ts";
import type { ItemId } from "../../domain/ids.ts";

/** The next step for each of these rows that has passed, where origin is on GitHub. */
export async function adviceToShip(checkout: Checkout, rows: readonly Row[]): Promise<Map<ItemId, string>> {
  const passed = rows.filter(({ state }) => state === "passed");
  const advice = new Map<ItemId, string>();
  if (passed.length === 0 || !(await findForge(checkout).catch(() => undefined))) return advice;
  const ships = await shipsOfRows(checkout, passed);
  for (const { item, landing } of passed) {
    const ship = ships.get(item);
    const pull = ship && (await readStep(ship.id, "pull"));
    advice.set(
      item,
      pull
        ? `Next: it has been shipped as ${pull.url}. Run \`abcd show ${item}\` for its reviews.`
        : `Next: review ${landing?.branch}, then run \`abcd ship ${item}\` for a pull request and its reviews.`,
    );
  }
  return advice;
}

export function shipsOfRows({ originKey }: Checkout, rows: readonly Row[]): Promise<Map<ItemId, ShipRequest>> {
  const passed = rows.filter(({ state }) => state === "passed");
  return shipsOfLandings(originKey, new Map(passed.map(({ item, landing }) => [item, landing?.commit])));
}
