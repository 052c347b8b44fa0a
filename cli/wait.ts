import { setTimeout as delay } from "node:timers/promises";
import { readRequest } from "../activities/home/requests.ts";
import { isOpenState } from "../domain/hand-off/states.ts";
import { follow } from "./hand-offs/follow.ts";
import { locateItem } from "./hand-offs/item.ts";
import { detailedRow, readHandOff } from "./hand-offs/rows.ts";
import { parseDuration } from "./input.ts";
import { live, type Outcome } from "./output.ts";
import { adviceToShip } from "./ship/advice.ts";
import { describeHandOff, exitAtEnd, nextStep } from "./views/hand-off.ts";

const ORIGIN_POLL_MS = 5_000;

export async function run(typed: string, options: { timeout?: string }): Promise<Outcome> {
  const endsAt =
    performance.now() + (options.timeout === undefined ? Infinity : parseDuration(options.timeout, "wait"));
  const { checkout, item } = await locateItem(typed);
  for (;;) {
    let { row, run: newest } = await readHandOff(checkout, item);
    if (newest?.isOpen && (await readRequest(newest.progress.request))) {
      newest = await follow(checkout, item, { timeoutMs: endsAt - performance.now() });
      row = await detailedRow(item, newest);
    }
    const isPending = newest?.isOpen || isOpenState(row.state);
    if (!isPending || performance.now() >= endsAt) {
      live("");
      return {
        json: row,
        text: describeHandOff(row, { next: (await adviceToShip(checkout, [row])).get(item) ?? nextStep(row, newest) }),
        exit: exitAtEnd(row, isPending),
      };
    }
    live(`${item}: ${row.state}, going by origin`);
    await delay(Math.min(ORIGIN_POLL_MS, endsAt - performance.now()));
  }
}
