const LOOK_EVERY_MS = 30_000;
/** Each look costs history, so a deadline of more than two hours spreads them out. */
const MOST_LOOKS = 240;

/** How long a ship waits for the push from the person's terminal, whose hooks may run a test suite. */
export const PUSH_DEADLINE_MS = 60 * 60_000;

export function lookEveryMs(deadlineMs: number): number {
  return Math.max(LOOK_EVERY_MS, Math.ceil(deadlineMs / MOST_LOOKS));
}
