import { repositoryRoot } from "../../activities/git/checkout.ts";
import { workingTree } from "../../activities/git/tree.ts";
import { listItems } from "../../activities/ledger/items.ts";
import type { ItemId } from "../../domain/ids.ts";

/** From the working tree alone: a key press must wait for neither origin nor Temporal. */
export async function unfinishedItems(): Promise<ItemId[]> {
  const items = await listItems(workingTree(await repositoryRoot(process.cwd())));
  return [...items].flatMap(([item, { finished }]) => (finished ? [] : [item]));
}
