import { type ShipOptions, shipItem } from "../app/ship.ts";
import { Exit } from "../domain/exit.ts";
import { exitCodeOf } from "../domain/refusal.ts";
import type { Outcome } from "./output.ts";
import { shipOutcome } from "./views/ship.ts";

export async function run(typed: string, options: ShipOptions): Promise<Outcome> {
  const ship = await shipItem(typed, options);
  return { ...shipOutcome(ship), exit: ship.reason ? exitCodeOf(ship.reason) : Exit.done };
}
