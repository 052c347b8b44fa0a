import type { ItemId } from "../ids.ts";
import { idKey, oldestFirst } from "../ledger/catalog.ts";

/** The oldest first, but each after the items that block it. A circle of blockers is broken at its oldest. */
export function inLandingOrder(items: readonly ItemId[], blockersOf: (item: ItemId) => readonly string[]): ItemId[] {
  const byAge = items.toSorted((one, other) => oldestFirst({ id: one }, { id: other }));
  const [seen, ordered] = [new Set<ItemId>(), new Set<ItemId>()];
  function place(item: ItemId): void {
    if (seen.has(item)) return;
    seen.add(item);
    const blockers = blockersOf(item).map(idKey);
    for (const blocker of byAge.filter((other) => blockers.includes(idKey(other)))) place(blocker);
    ordered.add(item);
  }
  for (const item of byAge) place(item);
  return [...ordered];
}
