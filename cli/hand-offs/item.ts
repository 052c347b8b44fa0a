import { openForge } from "../../activities/forge/client.ts";
import { requireSameRepository } from "../../activities/forge/issues.ts";
import { type Checkout, openCheckout } from "../../activities/git/checkout.ts";
import { type ItemId, parseItemId } from "../../domain/ids.ts";

export async function itemIn(checkout: Checkout, typed: string): Promise<ItemId> {
  const item = parseItemId(typed);
  if (typed.includes("/")) requireSameRepository(typed, await openForge(checkout));
  return item;
}

/** The checkout that the verb runs in, and the item that the person typed. */
export async function locateItem(typed: string): Promise<{ checkout: Checkout; item: ItemId }> {
  const checkout = await openCheckout(process.cwd());
  return { checkout, item: await itemIn(checkout, typed) };
}
