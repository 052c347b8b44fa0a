import { cancelItem } from "../app/cancel.ts";
import { locateItem } from "../app/checkout.ts";
import { type CollectOptions, collectItem } from "../app/collect.ts";
import { dropItem } from "../app/drop.ts";
import { forEachItem } from "../app/each-item.ts";
import { finishEdit, startEdit } from "../app/edit.ts";
import { releaseItem } from "../app/release.ts";
import { retryItem } from "../app/retry.ts";
import { readHandOff } from "../app/rows/hand-offs.ts";
import { withAdvice } from "../app/rows/ships.ts";
import type { SendOptions } from "../app/send.ts";
import { waitForItem } from "../app/wait.ts";
import { parseDuration } from "../domain/duration.ts";
import { misuse } from "../domain/refusal.ts";
import type { Outcome } from "./output.ts";
import { describeEdit, describeHandOff, exitAtEnd, itemsOutcome } from "./views/hand-off.ts";
import { shipOutcome } from "./views/ship.ts";

// The verbs that act on hand-offs, and print their rows.

export async function wait(typed: string, { timeout }: { timeout?: string }): Promise<Outcome> {
  const { row, next, isPending } = await waitForItem(
    typed,
    timeout === undefined ? Infinity : parseDuration(timeout, "wait"),
  );
  return { json: row, text: describeHandOff(row, { next }), exit: exitAtEnd(row, isPending) };
}

export async function collect(typed: string[], options: CollectOptions): Promise<Outcome> {
  if (options.from !== undefined && typed.length > 1) throw misuse("collect", "--from takes one item.");
  const results = await forEachItem(typed, async (located) => {
    const advised = await collectItem(located, options);
    return { ...advised, exit: exitAtEnd(advised.row, false) };
  });
  return itemsOutcome(results, typed.length);
}

export async function retry(typed: string[], options: SendOptions): Promise<Outcome> {
  return itemsOutcome(await forEachItem(typed, (located) => retryItem(located, options)), typed.length);
}

export async function drop(typed: string[], { why }: { why?: string }): Promise<Outcome> {
  return itemsOutcome(await forEachItem(typed, (located) => dropItem(located, why)), typed.length);
}

export async function edit(typed: string, { done }: { done?: true }): Promise<Outcome> {
  const located = await locateItem(typed);
  if (!done) {
    const started = await startEdit(located);
    return { json: started, text: describeEdit(started) };
  }
  const { notes } = await finishEdit(located);
  const { row } = await readHandOff(located.checkout, located.item);
  return itemsOutcome(
    [await withAdvice(located.checkout, { ...row, notes: [...new Set([...row.notes, ...notes])] })],
    1,
  );
}

export async function cancel(typed: string): Promise<Outcome> {
  const ended = await cancelItem(typed);
  return "ship" in ended ? shipOutcome(ended.ship) : { json: ended.row, text: describeHandOff(ended.row) };
}

export async function release(typed: string, { takeOver }: { takeOver?: true }): Promise<Outcome> {
  const { item, released } = await releaseItem(typed, takeOver);
  return { json: { item, released }, text: released ? `Released ${item}.` : `You hold no reservation on ${item}.` };
}
