import { setTimeout as delay } from "node:timers/promises";
import type { Checkout } from "../../activities/git/checkout.ts";
import type { RequestId } from "../../domain/ids.ts";
import { isRefusal } from "../../domain/refusal.ts";
import { type Temporal, withTemporal } from "../../workers/temporal.ts";
import { live, note } from "../output.ts";

const QUICK_POLL_MS = 100;
const SLOW_POLL_MS = 1_000;
const QUICK_FOR_MS = 20_000;
/** This often it sees to it again that the server and the worker are running. */
const RECONNECT_MS = 4_000;
const MAX_FAILED_CONNECTIONS = 5;

/** Asks until `look` has an answer, bringing back a server or a worker that dies meanwhile. Ctrl-C stops only the asking. */
export async function pollTemporal<Answer>(
  checkout: Checkout,
  requests: readonly RequestId[],
  look: (temporal: Temporal) => Promise<Answer | undefined>,
): Promise<Answer> {
  const startedAt = performance.now();
  async function forAWhile(temporal: Temporal): Promise<Answer | undefined> {
    for (const connectedAt = performance.now(); performance.now() - connectedAt < RECONNECT_MS; ) {
      const answer = await look(temporal);
      if (answer !== undefined) return answer;
      await delay(performance.now() - startedAt < QUICK_FOR_MS ? QUICK_POLL_MS : SLOW_POLL_MS);
    }
    return undefined;
  }
  try {
    for (let failures = 0; ; ) {
      try {
        const answer = await withTemporal(checkout, { requests, say: note }, forAWhile);
        if (answer !== undefined) return answer;
        failures = 0;
      } catch (error) {
        if (!isRefusal(error, "temporal-unreachable") || ++failures === MAX_FAILED_CONNECTIONS) throw error;
      }
    }
  } finally {
    live("");
  }
}
