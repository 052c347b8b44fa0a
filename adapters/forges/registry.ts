import { refusal } from "../../domain/refusal.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Forge, ForgeKind } from "./forge.ts";
import { github } from "./github/github.ts";

export const forgeKinds: readonly ForgeKind[] = [github];

/** Origin's forge. Makes no network call. */
export async function openForge(checkout: Checkout): Promise<Forge> {
  for (const kind of forgeKinds) {
    const forge = await kind.open(checkout);
    if (forge) return forge;
  }
  throw refusal("no-forge", { source: "origin" });
}
