import type { Checkout } from "../activities/git/checkout.ts";
import { release } from "../activities/hand-off/reserve.ts";
import { endSession } from "../activities/hand-off/session.ts";
import { writeStep } from "../activities/hand-off/step-files.ts";
import type { SendRequest } from "../domain/hand-off/request.ts";
import type { Row } from "../domain/hand-off/row.ts";
import type { ItemId, RequestId } from "../domain/ids.ts";
import { reasonFor, refusal } from "../domain/refusal.ts";
import { cancelHandOff } from "../workers/hand-offs.ts";
import { cancelShip } from "../workers/ships.ts";
import { withTemporal } from "../workers/temporal.ts";
import { follow } from "./hand-offs/follow.ts";
import { locateItem } from "./hand-offs/item.ts";
import { openRun } from "./hand-offs/open-run.ts";
import { detailedRow, requireHandOffs } from "./hand-offs/rows.ts";
import { note, type Outcome } from "./output.ts";
import { followShip } from "./ship/follow.ts";
import { detailedShip, newestShip } from "./ship/read.ts";
import { describeHandOff } from "./views/hand-off.ts";
import { shipOutcome } from "./views/ship.ts";

export async function run(typed: string): Promise<Outcome> {
  const { checkout, item } = await locateItem(typed);
  const open = await openRun(checkout, item);
  if (open) return endRun(checkout, item, open.progress.request);
  if ((await newestShip(checkout, item))?.isOpen) return endShip(checkout, item);
  const [handOff] = await requireHandOffs(checkout, item);
  if (!handOff?.lost) throw refusal("not-running", { item });
  return endLost(handOff.row, handOff.lost);
}

function recordConsent(request: RequestId): Promise<void> {
  return writeStep(request, "cancel", { askedAt: new Date().toISOString() });
}

async function endRun(checkout: Checkout, item: ItemId, request: RequestId): Promise<Outcome> {
  await recordConsent(request);
  await withTemporal(checkout, { say: note }, ({ client, place }) => cancelHandOff(client, place, item));
  const row = await detailedRow(item, await follow(checkout, item));
  return { json: row, text: describeHandOff(row) };
}

/** Takes the last steps that the workflow would have taken. */
async function endLost(before: Row, request: SendRequest): Promise<Outcome> {
  await recordConsent(request.id);
  const session = await endSession(request);
  await release(request);
  // With no run and no branch there is nothing for `retry` to go on.
  const fix = `To start over, run \`abcd send ${before.item}\`.`;
  const reason = { ...reasonFor("cancelled", { item: before.item, session }), fix };
  const row: Row = { ...before, state: "cancelled", reason };
  return { json: row, text: describeHandOff(row) };
}

async function endShip(checkout: Checkout, item: ItemId): Promise<Outcome> {
  await withTemporal(checkout, { say: note }, (temporal) => cancelShip(temporal, item));
  return shipOutcome(item, await detailedShip(await followShip(checkout, item)));
}
