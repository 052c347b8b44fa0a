import { type ShipOptions, shipItem } from "../app/ship.ts";
import { Exit } from "../domain/exit.ts";
import { exitCodeOf } from "../domain/refusal.ts";
import { readBody } from "./input.ts";
import type { Outcome } from "./output.ts";
import { shipOutcome } from "./views/ship.ts";

export async function run(
  typed: string,
  { bodyFile, ...options }: ShipOptions & { bodyFile?: string },
): Promise<Outcome> {
  const ship = await shipItem(typed, { ...options, body: await readBody(bodyFile) });
  return { ...shipOutcome(ship), exit: ship.reason ? exitCodeOf(ship.reason) : Exit.done };
}
