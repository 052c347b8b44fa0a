import type { ShipRequest } from "../../domain/hand-off/request.ts";
import type { ItemId } from "../../domain/ids.ts";
import { reasonFor } from "../../domain/refusal.ts";
import { OPEN_SHIP_STATES, ShipProgress, type ShipRun } from "../../domain/ship/progress.ts";
import { PUSHED_SIGNAL, SHIP, shipId, shipOptions } from "../../workflows/contract.ts";
import { stallOf } from "./stalls.ts";
import { cancelWorkflow, readWorkflow, signalWorkflow, startOnce, type Temporal } from "./workflows.ts";

/** False when this home is shipping the item already. */
export async function startShip({ client, scope }: Temporal, { id, item }: ShipRequest): Promise<boolean> {
  return startOnce(client, SHIP, shipOptions({ ...scope, request: id, item }));
}

/** This home's newest ship of the item. */
export async function readOwnShip({ client, scope }: Temporal, item: ItemId): Promise<ShipRun | undefined> {
  const run = await readWorkflow(client, shipId(scope, item), ShipProgress);
  if (!run) return undefined;
  const { progress, isOpen, description } = run;
  const isUnderWay = OPEN_SHIP_STATES.some((state) => state === progress.state);
  const stall = isUnderWay && !progress.reason && (await stallOf(description, progress.request));
  if (stall) return { progress: { ...progress, reason: stall }, isOpen };
  const wasCutOff = !isOpen && isUnderWay;
  return wasCutOff
    ? { progress: { ...progress, state: "cancelled", reason: reasonFor("ship-terminated", { item }) }, isOpen }
    : { progress, isOpen };
}

export async function hintPushed({ client, scope }: Temporal, item: ItemId): Promise<void> {
  await signalWorkflow(client, shipId(scope, item), PUSHED_SIGNAL);
}

export async function cancelShip({ client, scope }: Temporal, item: ItemId): Promise<void> {
  await cancelWorkflow(client, shipId(scope, item));
}
