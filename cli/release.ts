import { fetchOrigin } from "../activities/git/fetch.ts";
import { readOpenItem } from "../activities/items/work-item.ts";
import { release } from "../activities/reservations/reservations.ts";
import { refusal } from "../domain/refusal.ts";
import { locateItem } from "./hand-offs/item.ts";
import { openRun } from "./hand-offs/open-run.ts";
import type { Outcome } from "./output.ts";
import { requireNotShipping } from "./ship/read.ts";

export async function run(typed: string, { takeOver }: { takeOver?: true }): Promise<Outcome> {
  const { checkout, item } = await locateItem(typed);
  await requireNotShipping(checkout, item);
  if (await openRun(checkout, item)) throw refusal("still-running", { item });
  // An item that is finished, or gone, can still be released.
  const open = await readOpenItem(checkout, await fetchOrigin(checkout), item).catch(() => undefined);
  const act = await release(checkout, { item, record: open?.record, takeOver });
  return {
    json: { item, released: act !== undefined },
    text: act ? `Released ${item}.` : `You hold no reservation on ${item}.`,
  };
}
