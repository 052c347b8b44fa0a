import type { Checkout } from "../activities/git/checkout.ts";
import { writeStep } from "../activities/hand-off/step-files.ts";
import type { ItemId } from "../domain/ids.ts";
import { refusal } from "../domain/refusal.ts";
import { cancelHandOff } from "../workers/hand-offs.ts";
import { cancelShip } from "../workers/ships.ts";
import { withTemporal } from "../workers/temporal.ts";
import { follow } from "./hand-offs/follow.ts";
import { locateItem } from "./hand-offs/item.ts";
import { detailedRow } from "./hand-offs/rows.ts";
import { openRun } from "./hand-offs/start.ts";
import { note, type Outcome } from "./output.ts";
import { followShip } from "./ship/follow.ts";
import { detailedShip, newestShip } from "./ship/read.ts";
import { describeHandOff } from "./views/hand-off.ts";
import { shipOutcome } from "./views/ship.ts";

export async function run(typed: string): Promise<Outcome> {
  const { checkout, item } = await locateItem(typed);
  const open = await openRun(checkout, item);
  if (!open) return endShip(checkout, item);
  await writeStep(open.progress.request, "cancel", { askedAt: new Date().toISOString() });
  await withTemporal(checkout, { say: note }, ({ client, place }) => cancelHandOff(client, place, item));
  const row = await detailedRow(item, await follow(checkout, item));
  return { json: row, text: describeHandOff(row) };
}

async function endShip(checkout: Checkout, item: ItemId): Promise<Outcome> {
  if (!(await newestShip(checkout, item))?.isOpen) throw refusal("not-running", { item });
  await withTemporal(checkout, { say: note }, (temporal) => cancelShip(temporal, item));
  return shipOutcome(item, await detailedShip(await followShip(checkout, item)));
}
