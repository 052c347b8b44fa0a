import type { ShipRequest } from "../domain/hand-off/request.ts";
import type { ItemId } from "../domain/ids.ts";
import { reasonFor } from "../domain/refusal.ts";
import { OPEN_SHIP_STATES, ShipProgress, type ShipRun } from "../domain/ship/progress.ts";
import { PROGRESS_MEMO, PUSHED_SIGNAL, SHIP, shipId, shipOptions } from "../workflows/contract.ts";
import { ifAlreadyStarted, ifNotFound } from "./expected-errors.ts";
import { stallOf } from "./stalls.ts";
import type { Temporal } from "./temporal.ts";

/** False when this home is shipping the item already. */
export async function startShip({ client, place }: Temporal, { id, item }: ShipRequest): Promise<boolean> {
  return client.workflow.start(SHIP, shipOptions({ ...place, request: id, item })).then(() => true, ifAlreadyStarted);
}

/** This home's newest ship of the item. */
export async function ownShip({ client, place }: Temporal, item: ItemId): Promise<ShipRun | undefined> {
  const description = await client.workflow.getHandle(shipId(place, item)).describe().catch(ifNotFound);
  const progress = ShipProgress.safeParse(description?.memo?.[PROGRESS_MEMO]).data;
  if (!description || !progress) return undefined;
  const isOpen = description.status.name === "RUNNING";
  const isUnderWay = OPEN_SHIP_STATES.some((state) => state === progress.state);
  const stall = isUnderWay && !progress.reason && (await stallOf(description, progress.request));
  if (stall) return { progress: { ...progress, reason: stall }, isOpen };
  const wasCutOff = !isOpen && isUnderWay;
  return wasCutOff
    ? { progress: { ...progress, state: "cancelled", reason: reasonFor("ship-terminated", { item }) }, isOpen }
    : { progress, isOpen };
}

export async function hintPushed({ client, place }: Temporal, item: ItemId): Promise<void> {
  await client.workflow.getHandle(shipId(place, item)).signal(PUSHED_SIGNAL).catch(ifNotFound);
}

export async function cancelShip({ client, place }: Temporal, item: ItemId): Promise<void> {
  await client.workflow.getHandle(shipId(place, item)).cancel().catch(ifNotFound);
}
