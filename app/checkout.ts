import { existsSync } from "node:fs";
import { join } from "node:path";
import { requireOwnUrl } from "../adapters/forges/forge.ts";
import { openForge } from "../adapters/forges/registry.ts";
import { type Checkout, openCheckout, repositoryRoot } from "../adapters/git/checkout.ts";
import { tryGit } from "../adapters/git/git.ts";
import { readEditAt } from "../adapters/landing/edits.ts";
import { readTypedId } from "../adapters/trackers/ledger/items.ts";
import type { ItemId } from "../domain/ids.ts";
import { parseOriginUrl } from "../domain/origin.ts";
import { CONFIG_PATH } from "../domain/paths.ts";
import { isRefusal, refusal } from "../domain/refusal.ts";

/** The checkout that the person is in. The worktree of an edit stands for the checkout that it was made from. */
export async function currentCheckout(): Promise<Checkout> {
  return behindEdit(await openCheckout(process.cwd()));
}

async function behindEdit(here: Checkout): Promise<Checkout> {
  const edit = await readEditAt(here.root);
  return edit ? openCheckout(edit.checkout) : here;
}

/** Its root, for a use case that needs no origin. */
export function currentRoot(): Promise<string> {
  return repositoryRoot(process.cwd());
}

export async function itemIn(checkout: Checkout, typed: string): Promise<ItemId> {
  const isHosted = parseOriginUrl(checkout.originUrl).host !== "";
  const item = await readTypedId(checkout.root, typed, isHosted);
  if (typed.includes("/")) requireOwnUrl(typed, await openForge(checkout), "issue");
  return item;
}

/** Each item once, in the order in which they were typed. */
export async function itemsIn(checkout: Checkout, typed: readonly string[]): Promise<ItemId[]> {
  return [...new Set(await Promise.all(typed.map((text) => itemIn(checkout, text))))];
}

export interface LocatedItem {
  readonly checkout: Checkout;
  readonly item: ItemId;
}

/** The checkout that the verb runs in, and the item that the person typed. */
export async function locateItem(typed: string): Promise<LocatedItem> {
  const checkout = await currentCheckout();
  return { checkout, item: await itemIn(checkout, typed) };
}

/** Asks no remote, since the bare command is also what people type to find out what abcd is. */
export async function checkoutWithSetUp(): Promise<Checkout> {
  const root = await repositoryRoot(process.cwd()).catch((error: unknown) => {
    const isOutside = isRefusal(error, "no-repository") && error.detail?.includes("not a git repository");
    throw isOutside ? refusal("nothing-to-list", { why: "this folder is in no repository" }) : error;
  });
  const isSetUp =
    existsSync(join(root, CONFIG_PATH)) ||
    (await tryGit(root, ["cat-file", "-e", `refs/remotes/origin/HEAD:${CONFIG_PATH}`])).exitCode === 0;
  if (!isSetUp) throw refusal("nothing-to-list", { why: "abcd is not set up in this repository" });
  return behindEdit(await openCheckout(root));
}

export async function hasForge(checkout: Checkout): Promise<boolean> {
  return (await openForge(checkout).catch(() => undefined)) !== undefined;
}
