import { cancelItem } from "../app/cancel.ts";
import { locateItem } from "../app/checkout.ts";
import { collectItem } from "../app/collect.ts";
import { releaseItem } from "../app/release.ts";
import { retryItem } from "../app/retry.ts";
import type { SendOptions } from "../app/send.ts";
import { waitForItem } from "../app/wait.ts";
import { parseDuration } from "../domain/duration.ts";
import type { Outcome } from "./output.ts";
import { describeHandOff, exitAtEnd } from "./views/hand-off.ts";
import { shipOutcome } from "./views/ship.ts";

// The verbs that act on one hand-off, and print its row.

export async function wait(typed: string, { timeout }: { timeout?: string }): Promise<Outcome> {
  const { row, next, isPending } = await waitForItem(
    typed,
    timeout === undefined ? Infinity : parseDuration(timeout, "wait"),
  );
  return { json: row, text: describeHandOff(row, { next }), exit: exitAtEnd(row, isPending) };
}

export async function collect(typed: string, options: { allowToolingChanges?: true }): Promise<Outcome> {
  const { row, next } = await collectItem(await locateItem(typed), options);
  return { json: row, text: describeHandOff(row, { next }), exit: exitAtEnd(row, false) };
}

export async function retry(typed: string, options: SendOptions): Promise<Outcome> {
  const { row, exit } = await retryItem(typed, options);
  return { json: row, text: describeHandOff(row), exit };
}

export async function cancel(typed: string): Promise<Outcome> {
  const ended = await cancelItem(typed);
  return "ship" in ended ? shipOutcome(ended.ship) : { json: ended.row, text: describeHandOff(ended.row) };
}

export async function release(typed: string, { takeOver }: { takeOver?: true }): Promise<Outcome> {
  const { item, released } = await releaseItem(typed, takeOver);
  return { json: { item, released }, text: released ? `Released ${item}.` : `You hold no reservation on ${item}.` };
}
