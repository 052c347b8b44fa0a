import { condition, defineSignal, setHandler } from "@temporalio/workflow";
import type { Reported } from "../../activities/hand-off/read-report.ts";
import type { RequestId } from "../../domain/ids.ts";
import { utcSeconds } from "../../domain/text.ts";
import { HAND_BACK_SIGNAL } from "../contract.ts";
import { readReport } from "./steps.ts";

/**
 * Races the `handBack` signal against the deadline's timer. The signal is only a hint: the report is read from the remote.
 * Gives null when a look that began after the deadline found none.
 */
export async function awaitReport(request: RequestId, deadline: Date): Promise<Reported | null> {
  let isHinted = false;
  // Signals that came during the launch are delivered now.
  setHandler(defineSignal(HAND_BACK_SIGNAL), () => {
    isHinted = true;
  });
  const summary = `Waiting for the report until ${utcSeconds(deadline)}`;
  for (;;) {
    const leftMs = deadline.getTime() - Date.now();
    const isLastLook = leftMs <= 0 || !(await condition(() => isHinted, leftMs, { summary }));
    isHinted = false;
    const reported = await readReport(request);
    if (reported || isLastLook) return reported;
  }
}
