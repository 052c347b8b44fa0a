import type { ExitCode } from "../domain/exit.ts";
import type { Row } from "../domain/hand-off/row.ts";
import { rowOf } from "../domain/hand-off/row.ts";
import type { ItemId } from "../domain/ids.ts";
import { exitCodeOf, fullReason } from "../domain/refusal.ts";
import type { LocatedItem } from "./checkout.ts";
import { currentCheckout, itemsIn } from "./checkout.ts";

export interface ItemResult {
  readonly row: Row;
  /** In place of the next step that its state alone gives. */
  readonly next?: string;
  readonly exit?: ExitCode;
}

/** Acts on each item in turn. A refusal is thrown for one item. Among several it is a row, and never stops the rest. */
export async function forEachItem(
  typed: readonly string[],
  act: (located: LocatedItem) => Promise<ItemResult>,
): Promise<ItemResult[]> {
  const checkout = await currentCheckout();
  const results: ItemResult[] = [];
  for (const item of await itemsIn(checkout, typed)) {
    const acting = act({ checkout, item });
    results.push(await (typed.length === 1 ? acting : acting.catch((error: unknown) => refused(item, error))));
  }
  return results;
}

function refused(item: ItemId, error: unknown): ItemResult {
  const reason = fullReason(error);
  return { row: { ...rowOf(item, undefined, undefined), state: "refused", reason }, exit: exitCodeOf(reason) };
}
