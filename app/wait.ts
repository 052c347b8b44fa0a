import { setTimeout as delay } from "node:timers/promises";
import { readRequest } from "../adapters/home/requests.ts";
import { isOpenState } from "../domain/hand-off/states.ts";
import { locateItem } from "./checkout.ts";
import { followHandOff } from "./follow.ts";
import { followedRow, readHandOff } from "./rows/hand-offs.ts";
import { type AdvisedRow, withAdvice } from "./rows/ships.ts";
import { ui } from "./ui.ts";

const ORIGIN_POLL_MS = 5_000;

/** Follows the hand-off until it ends, or for `timeoutMs`. One that runs on another computer is followed on origin. */
export async function waitForItem(typed: string, timeoutMs: number): Promise<AdvisedRow & { isPending: boolean }> {
  const endsAt = performance.now() + timeoutMs;
  const { checkout, item } = await locateItem(typed);
  for (;;) {
    let { row, run } = await readHandOff(checkout, item);
    if (run?.isOpen && (await readRequest(run.progress.request))) {
      run = await followHandOff(checkout, item, { timeoutMs: endsAt - performance.now() });
      row = await followedRow(checkout, run);
    }
    const isPending = run?.isOpen || isOpenState(row.state);
    if (!isPending || performance.now() >= endsAt) {
      ui.status("");
      return { ...(await withAdvice(checkout, row, run)), isPending };
    }
    ui.status(`${item}: ${row.state}, going by origin`);
    await delay(Math.min(ORIGIN_POLL_MS, endsAt - performance.now()));
  }
}
