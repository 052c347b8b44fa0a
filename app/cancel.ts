import { cancelWithoutWorkflow } from "../activities/hand-off/activities.ts";
import { fetchOrigin } from "../adapters/git/fetch.ts";
import { recordCancel } from "../adapters/home/attempts.ts";
import { releaseReservation } from "../adapters/origin/reservations.ts";
import { trackerOf } from "../adapters/trackers/registry.ts";
import type { Row } from "../domain/hand-off/row.ts";
import type { ItemId } from "../domain/ids.ts";
import { reasonFor, refusal } from "../domain/refusal.ts";
import { cancelHandOff } from "../workers/client/hand-offs.ts";
import { cancelShip } from "../workers/client/ships.ts";
import { locateItem } from "./checkout.ts";
import { followHandOff, openRun } from "./follow.ts";
import { detailedRow, requireHandOffs } from "./rows/hand-offs.ts";
import { detailedShip, newestShip, requireNotShipping, type Ship } from "./rows/ships.ts";
import { followShip } from "./ship.ts";
import { onTemporal } from "./temporal.ts";

/** Ends the item's hand-off or ship, and gives it as it ended. */
export async function cancelItem(typed: string): Promise<{ row: Row } | { ship: Ship }> {
  const { checkout, item } = await locateItem(typed);
  const open = await openRun(checkout, item);
  if (open) {
    await recordCancel(open.progress.request);
    await onTemporal(checkout, (temporal) => cancelHandOff(temporal, item));
    return { row: await detailedRow(item, await followHandOff(checkout, item)) };
  }
  if ((await newestShip(checkout, item))?.isOpen) {
    await onTemporal(checkout, (temporal) => cancelShip(temporal, item));
    return { ship: await detailedShip(await followShip(checkout, item)) };
  }

  const [handOff] = await requireHandOffs(checkout, item);
  if (!handOff?.lost) throw refusal("not-running", { item });
  const session = await cancelWithoutWorkflow(handOff.lost);
  // With no run and no branch there is nothing for `retry` to go on.
  const reason = { ...reasonFor("cancelled", { item, session }), fix: `To start over, run \`abcd send ${item}\`.` };
  return { row: { ...handOff.row, state: "cancelled", reason } };
}

/** Gives up a reservation that no workflow holds. */
export async function releaseItem(typed: string, takeOver?: true): Promise<{ item: ItemId; released: boolean }> {
  const { checkout, item } = await locateItem(typed);
  await requireNotShipping(checkout, item);
  if (await openRun(checkout, item)) throw refusal("still-running", { item });
  // An item that is finished, or gone, can still be released.
  const open = await trackerOf(item)
    .readOpen(checkout, await fetchOrigin(checkout), item)
    .catch(() => undefined);
  const act = await releaseReservation(checkout, { item, record: open?.record, takeOver });
  return { item, released: act !== undefined };
}
