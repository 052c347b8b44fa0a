import { setTimeout as delay } from "node:timers/promises";
import type { Checkout } from "../adapters/git/checkout.ts";
import { readRequest } from "../adapters/home/requests.ts";
import { isOpenState } from "../domain/hand-off/states.ts";
import type { ItemId } from "../domain/ids.ts";
import { locateItem } from "./checkout.ts";
import { followHandOff } from "./follow.ts";
import { followedRow, type HandOff, readHandOff } from "./rows/hand-offs.ts";
import { readRuns } from "./rows/runs.ts";
import { type AdvisedRow, withAdvice } from "./rows/ships.ts";
import { ui } from "./ui.ts";

const ORIGIN_POLL_MS = 5_000;

/** Follows the hand-off until it ends, or for `timeoutMs`. One that runs on another computer is followed on origin. */
export async function waitForItem(typed: string, timeoutMs: number): Promise<AdvisedRow & { isPending: boolean }> {
  const endsAt = performance.now() + timeoutMs;
  const { checkout, item } = await locateItem(typed);
  for (;;) {
    const { row, run } = (await isRunningHere(checkout, item))
      ? await follow(checkout, item, endsAt - performance.now())
      : await readHandOff(checkout, item);
    const isPending = run?.isOpen || isOpenState(row.state);
    if (!isPending || performance.now() >= endsAt) {
      ui.status("");
      return { ...(await withAdvice(checkout, row, run)), isPending };
    }
    ui.status(`${item}: ${row.state}, going by origin`);
    await delay(Math.min(ORIGIN_POLL_MS, endsAt - performance.now()));
  }
}

async function isRunningHere(checkout: Checkout, item: ItemId): Promise<boolean> {
  // The row says so where Temporal cannot be read.
  const run = (await readRuns(checkout, item, []).catch(() => undefined))?.get(item);
  return run?.isOpen === true && (await readRequest(run.progress.request)) !== undefined;
}

async function follow(checkout: Checkout, item: ItemId, timeoutMs: number): Promise<Pick<HandOff, "row" | "run">> {
  const run = await followHandOff(checkout, item, { timeoutMs });
  return { run, row: await followedRow(checkout, run) };
}
