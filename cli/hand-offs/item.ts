import { openForge } from "../../activities/forge/client.ts";
import { requireSameRepository } from "../../activities/forge/issues.ts";
import { type Checkout, openCheckout } from "../../activities/git/checkout.ts";
import { readTypedId } from "../../activities/ledger/typed-id.ts";
import type { ItemId } from "../../domain/ids.ts";
import { parseOriginUrl } from "../../domain/origin.ts";

export async function itemIn(checkout: Checkout, typed: string): Promise<ItemId> {
  const isHosted = parseOriginUrl(checkout.originUrl).host !== "";
  const item = await readTypedId(checkout.root, typed, isHosted);
  if (typed.includes("/")) requireSameRepository(typed, await openForge(checkout));
  return item;
}

/** The checkout that the verb runs in, and the item that the person typed. */
export async function locateItem(typed: string): Promise<{ checkout: Checkout; item: ItemId }> {
  const checkout = await openCheckout(process.cwd());
  return { checkout, item: await itemIn(checkout, typed) };
}
