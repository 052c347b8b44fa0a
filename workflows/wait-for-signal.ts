import { condition, defineSignal, setHandler } from "@temporalio/workflow";
import { utcSeconds } from "../domain/text.ts";

/**
 * Races a signal against the deadline's timer. The signal is only a hint: `look` reads the truth from the remote.
 * Gives null when a look that began after the deadline found nothing.
 */
export async function waitForSignalOrDeadline<Found>(
  awaited: { readonly signal: string; readonly what: string },
  deadline: Date,
  look: () => Promise<Found | null>,
): Promise<Found | null> {
  let isHinted = false;
  // Signals that came before the wait are delivered now.
  setHandler(defineSignal(awaited.signal), () => {
    isHinted = true;
  });
  const summary = `Waiting for ${awaited.what} until ${utcSeconds(deadline)}`;
  for (;;) {
    const leftMs = deadline.getTime() - Date.now();
    const isLastLook = leftMs <= 0 || !(await condition(() => isHinted, leftMs, { summary }));
    isHinted = false;
    const found = await look();
    if (found || isLastLook) return found;
  }
}
