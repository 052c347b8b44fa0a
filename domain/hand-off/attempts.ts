import type { Row } from "./row.ts";

export interface Attempt extends Pick<Row, "state" | "reason" | "connector" | "session"> {
  readonly attempt: string;
  readonly startedAt: string | null;
}

type Account = Pick<Row, "attempt" | "state" | "reason" | "connector" | "session" | "timeline">;

/** One entry for each attempt, given an item's runs, oldest first. A later `collect` of an attempt has the last word on it. */
export function attemptsOf(accounts: readonly Account[]): Attempt[] {
  const attempts = new Map<string, Attempt>();
  for (const { attempt, state, reason, connector, session, timeline } of accounts) {
    if (!attempt) continue;
    const earlier = attempts.get(attempt);
    const startedAt = earlier?.startedAt ?? timeline[0]?.at ?? null;
    attempts.set(attempt, {
      attempt,
      state,
      reason,
      connector,
      session: session ?? earlier?.session ?? null,
      startedAt,
    });
  }
  return [...attempts.values()];
}
