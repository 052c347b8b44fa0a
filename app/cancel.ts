import { cancelWithoutWorkflow } from "../activities/hand-off/cancel.ts";
import { recordCancel } from "../adapters/home/attempts.ts";
import type { Row } from "../domain/hand-off/row.ts";
import { reasonFor, refusal } from "../domain/refusal.ts";
import { locateItem } from "./checkout.ts";
import { findRunAtWork, followHandOff } from "./follow.ts";
import { endLand } from "./land/land.ts";
import { readHandOff, requireHandOffs, rowOfRun } from "./rows/hand-offs.ts";
import { findOpenLand } from "./rows/runs.ts";
import { detailedShip, newestShip, type Ship } from "./rows/ships.ts";
import { followShip } from "./ship.ts";
import { onTemporal } from "./temporal.ts";
import { ui } from "./ui.ts";

/** Ends the item's hand-off or ship, and gives it as it ended. */
export async function cancelItem(typed: string): Promise<{ row: Row } | { ship: Ship }> {
  const { checkout, item } = await locateItem(typed);
  const open = await findRunAtWork(checkout, item);
  if (open) {
    await recordCancel(open.progress.request);
    await onTemporal(checkout, (temporal) => temporal.cancelHandOff(item));
    return { row: await rowOfRun(checkout, await followHandOff(checkout, item)) };
  }
  if ((await newestShip(checkout, item))?.isOpen) {
    await onTemporal(checkout, (temporal) => temporal.cancelShip(item));
    return { ship: await detailedShip(await followShip(checkout, item)) };
  }

  if ((await findOpenLand(checkout))?.request.items.some((each) => each.item === item)) {
    await endLand(checkout);
    ui.note(`The land that ${item} was in has been ended.`);
    return { row: (await readHandOff(checkout, item)).row };
  }
  const [handOff] = await requireHandOffs(checkout, item);
  if (!handOff?.lost) throw refusal("not-running", { item });
  const session = await cancelWithoutWorkflow(handOff.lost);
  // With no run and no branch there is nothing for `retry` to go on.
  const reason = { ...reasonFor("cancelled", { item, session }), fix: `To start over, run \`abcd send ${item}\`.` };
  return { row: { ...handOff.row, state: "cancelled", reason } };
}
