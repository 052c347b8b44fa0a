import type { Checkout } from "../git/checkout.ts";
import { rememberOriginKey } from "../git/origin-key.ts";
import { readCopyKey } from "../reservations/holder.ts";
import { readText, writePrivate } from "../system/files.ts";
import { homePath } from "./home.ts";

// A working copy is known by the key that it holds, and not by its path, so its hand-offs follow it when it is moved.

function placeFile(copyKey: string): string {
  return homePath("copies", encodeURIComponent(copyKey));
}

/** Notes where this working copy is now, and what it calls its origin. */
export async function rememberCheckout(checkout: Checkout): Promise<void> {
  const copyKey = await readCopyKey(checkout.root);
  if (!copyKey) return;
  await rememberOriginKey(checkout);
  if ((await readText(placeFile(copyKey))) !== checkout.root) await writePrivate(placeFile(copyKey), checkout.root);
}

/** Where the working copy that was at `root` is now, as far as abcd has seen. */
export async function placeOfCopy(copyKey: string, root: string): Promise<string> {
  const lastSeen = (await readText(placeFile(copyKey))) ?? root;
  return lastSeen === root || (await readCopyKey(root)) === copyKey ? root : lastSeen;
}
