import { currentCheckout, itemsIn } from "../app/checkout.ts";
import { readReviewQueue } from "../app/review.ts";
import { writeReviewPage } from "../app/review-display.ts";
import { ItemId } from "../domain/ids.ts";
import { misuse } from "../domain/refusal.ts";
import { paragraphs } from "../domain/text.ts";
import { hasTerminal } from "./input.ts";
import type { Outcome } from "./output.ts";
import { walkThrough } from "./review-walk.ts";
import { describeCard, describeOthers } from "./views/review.ts";

const NOTHING_WAITS = "Nothing waits for you.\nNext: `abcd` lists what is still working.";

export async function run(typed: string[], { page, json }: { page?: string | true; json?: true }): Promise<Outcome> {
  if (typeof page === "string" && ItemId.safeParse(page).success)
    throw misuse("review", `${page} looks like an item, but --page takes a file name. Name items before --page.`);
  const checkout = await currentCheckout();
  const queue = await readReviewQueue(checkout, await itemsIn(checkout, typed));
  const { entries, others } = queue;

  if (page !== undefined) {
    // Loaded only now: the diff library is the largest part of this verb.
    const { renderPage } = await import("./views/review-page.ts");
    const path = await writeReviewPage(
      queue.checkout,
      page === true ? undefined : page,
      await renderPage(queue, new Date()),
    );
    return { json: { path, items: entries, others }, text: path };
  }
  if (entries.length + others.length === 0) return { json: { items: entries, others }, text: NOTHING_WAITS };
  if (!json && hasTerminal() && process.stdout.isTTY) return walkThrough(checkout, queue, typed.length > 0);
  const cards = entries.map((entry, index) =>
    paragraphs([describeCard(entry, index, entries.length), `Next: ${entry.next}`]),
  );
  return { json: { items: entries, others }, text: paragraphs([describeOthers(others), ...cards]) };
}
