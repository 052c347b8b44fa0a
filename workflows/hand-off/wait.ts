import { CancellationScope, condition, defineSignal, setHandler, sleep } from "@temporalio/workflow";
import type { Reported } from "../../activities/hand-off/read-report.ts";
import type { RequestId } from "../../domain/ids.ts";
import { HAND_BACK_SIGNAL } from "../contract.ts";
import { readReport } from "./steps.ts";

/**
 * Races the `handBack` signal against the deadline. The signal is only a hint: the report is read from the remote.
 * Gives null when a look that began after the deadline found none.
 */
export async function awaitReport(request: RequestId, deadlineMs: number): Promise<Reported | null> {
  let isHinted = false;
  let isDue = false;
  // Signals that came during the launch are delivered now.
  setHandler(defineSignal(HAND_BACK_SIGNAL), () => {
    isHinted = true;
  });
  const timer = new CancellationScope();
  timer
    .run(async () => {
      await sleep(deadlineMs);
      isDue = true;
    })
    .catch(() => {});
  try {
    for (;;) {
      await condition(() => isHinted || isDue);
      const isLastLook = isDue;
      isHinted = false;
      const reported = await readReport(request);
      if (reported || isLastLook) return reported;
    }
  } finally {
    timer.cancel();
  }
}
