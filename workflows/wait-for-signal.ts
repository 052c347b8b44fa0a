import { condition, defineSignal, setHandler } from "@temporalio/workflow";
import { utcSeconds } from "../domain/text.ts";

/** Gives null when a look that began after the deadline found nothing. */
type Wait = <Found>(what: string, deadline: Date, look: () => Promise<Found | null>) => Promise<Found | null>;

/**
 * Gives a way to race a signal against a deadline's timer. The signal is only a hint: `look` reads the truth from the remote.
 * A signal that comes between two waits counts for the second.
 */
export function listenFor(signal: string): Wait {
  let isHinted = false;
  // Signals that came before are delivered now.
  setHandler(defineSignal(signal), () => {
    isHinted = true;
  });
  return async (what, deadline, look) => {
    const summary = `Waiting for ${what} until ${utcSeconds(deadline)}`;
    for (;;) {
      const leftMs = deadline.getTime() - Date.now();
      const isLastLook = leftMs <= 0 || !(await condition(() => isHinted, leftMs, { summary }));
      isHinted = false;
      const found = await look();
      if (found || isLastLook) return found;
    }
  };
}

export function waitForSignalOrDeadline<Found>(
  { signal, what }: { readonly signal: string; readonly what: string },
  deadline: Date,
  look: () => Promise<Found | null>,
): Promise<Found | null> {
  return listenFor(signal)(what, deadline, look);
}
