import { recordRequest } from "../../activities/home/requests.ts";
import { Exit } from "../../domain/exit.ts";
import type { ShipRequest } from "../../domain/hand-off/request.ts";
import { exitCodeOf } from "../../domain/refusal.ts";
import { startShip } from "../../workers/ships.ts";
import { withTemporal } from "../../workers/temporal.ts";
import { locateItem } from "../hand-offs/item.ts";
import { note, type Outcome } from "../output.ts";
import { shipOutcome } from "../views/ship.ts";
import { draftShip, type ShipOptions } from "./draft.ts";
import { followShip } from "./follow.ts";
import { detailedShip, newestShip } from "./read.ts";

export async function run(typed: string, options: ShipOptions): Promise<Outcome> {
  const { checkout, item } = await locateItem(typed);
  let request: ShipRequest | undefined;
  if (!(await newestShip(checkout, item))?.isOpen) {
    const recorded = await recordRequest<ShipRequest>(checkout, await draftShip(checkout, item, options));
    const isStarted = await withTemporal(checkout, { requests: [recorded.id], say: note }, (temporal) =>
      startShip(temporal, recorded),
    );
    request = isStarted ? recorded : undefined;
  }
  if (!request) note(`${item} is being shipped already, with the flags that it was given then. This follows it.`);
  const ship = await detailedShip(await followShip(checkout, item, { request: request?.id, pushes: true }));
  return { ...shipOutcome(item, ship), exit: ship.reason ? exitCodeOf(ship.reason) : Exit.done };
}
