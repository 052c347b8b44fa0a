import { setTimeout as delay } from "node:timers/promises";
import type { Checkout } from "../adapters/git/checkout.ts";
import { homeId } from "../adapters/home/home.ts";
import { rememberCheckout } from "../adapters/home/working-copies.ts";
import type { RequestId } from "../domain/ids.ts";
import { isRefusal } from "../domain/refusal.ts";
import type { Target } from "../workers/client/target.ts";
import { currentTarget, ensureRunning } from "../workers/life-cycle/life-cycle.ts";
import { type TemporalCalls, temporalAt } from "../workers/life-cycle/remote.ts";
import type { LocatedItem } from "./checkout.ts";
import { ui } from "./ui.ts";

/** Does `work` with Temporal, which is started if need be. The steps of `requests` get this shell's environment. */
export async function onTemporal<Result>(
  checkout: Checkout,
  work: (temporal: TemporalCalls) => Promise<Result>,
  requests: readonly string[] = [],
): Promise<Result> {
  // A full disk must not keep the person from looking.
  await rememberCheckout(checkout).catch(() => {});
  return onRunningTemporal(await ensureRunning([checkout.root, ...requests], ui.note), checkout, work);
}

async function onRunningTemporal<Result>(
  target: Target,
  checkout: Checkout,
  work: (temporal: TemporalCalls) => Promise<Result>,
): Promise<Result> {
  const scope = { home: await homeId(), origin: checkout.originKey };
  return work(temporalAt(target, scope));
}

/** Tells the item's hand-offs to look for their report. Sessions ask for this, so it starts nothing and gives the worker no environment. */
export async function notifyHandOffs({ checkout, item }: LocatedItem): Promise<boolean> {
  const target = await currentTarget();
  return (
    target !== undefined && (await onRunningTemporal(target, checkout, (temporal) => temporal.hintHandBack(item))) > 0
  );
}

/** Each look costs this process, the worker and the server, all of which the hand-off is waiting for. */
const FIRST_POLL_MS = 60;
const QUICK_POLL_MS = 250;
const SLOW_POLL_MS = 1_000;
const QUICK_FOR_MS = 20_000;
/** This often it sees to it again that the server and the worker are running. */
const RECONNECT_MS = 4_000;
const MAX_FAILED_CONNECTIONS = 5;

function pauseAfter(waitedMs: number): number {
  return waitedMs < QUICK_FOR_MS ? Math.min(FIRST_POLL_MS + waitedMs / 4, QUICK_POLL_MS) : SLOW_POLL_MS;
}

/**
 * Asks until `look` has an answer, bringing back a server or a worker that dies meanwhile. Ctrl-C stops only the asking. It asks
 * less and less often, until `look` tells `seen` of a new state.
 */
export async function pollTemporal<Answer>(
  checkout: Checkout,
  requests: readonly RequestId[],
  look: (temporal: TemporalCalls, seen: (state: string) => void) => Promise<Answer | undefined>,
): Promise<Answer> {
  let last = { state: "", since: performance.now() };
  const seen = (state: string): void => {
    if (state !== last.state) last = { state, since: performance.now() };
  };
  async function forAWhile(temporal: TemporalCalls): Promise<Answer | undefined> {
    for (const connectedAt = performance.now(); performance.now() - connectedAt < RECONNECT_MS; ) {
      const answer = await look(temporal, seen);
      if (answer !== undefined) return answer;
      await delay(pauseAfter(performance.now() - last.since));
    }
    return undefined;
  }
  try {
    for (let failures = 0; ; ) {
      try {
        const answer = await onTemporal(checkout, forAWhile, requests);
        if (answer !== undefined) return answer;
        failures = 0;
      } catch (error) {
        if (!isRefusal(error, "temporal-unreachable") || ++failures === MAX_FAILED_CONNECTIONS) throw error;
      }
    }
  } finally {
    ui.status("");
  }
}
