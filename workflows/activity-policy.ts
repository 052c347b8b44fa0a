import type { Duration } from "@temporalio/common";
import {
  ActivityCancellationType,
  ActivityFailure,
  type ActivityOptions,
  ApplicationFailure,
  proxyActivities,
} from "@temporalio/workflow";
import type { RequestId } from "../domain/ids.ts";
import { type Reason, reasonFor } from "../domain/refusal.ts";
import { REFUSAL_FAILURE } from "./contract.ts";

/** An activity as a workflow calls it: by its request's id, which the worker swaps for the record in the home. */
type ByRequestId<Activities> = {
  [Name in keyof Activities]: Activities[Name] extends (request: never, ...rest: infer Rest) => infer Result
    ? (request: RequestId, ...rest: Rest) => Result
    : never;
};

/**
 * Retries are bounded by count and never by the clock, since a schedule-to-close timeout runs out while a laptop sleeps.
 * A refusal is retried only if it is `transient`. Every activity heartbeats, so a dead worker's is taken up again within seconds.
 */
export function activities<Activities>(
  timeout: Duration,
  maximumAttempts: number,
  more: ActivityOptions = {},
): ByRequestId<Activities> {
  return proxyActivities({
    startToCloseTimeout: timeout,
    heartbeatTimeout: "10 seconds",
    retry: { maximumAttempts, initialInterval: "1 second", maximumInterval: "1 minute" },
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
    ...more,
  }) as ByRequestId<Activities>;
}

/** Why an activity failed. Any other error is a fault in the workflow's code, and must not end a hand-off. */
export function reasonOf(error: unknown): Reason {
  if (!(error instanceof ActivityFailure)) throw error;
  const { cause } = error;
  const isRefusal = cause instanceof ApplicationFailure && cause.type === REFUSAL_FAILURE;
  return isRefusal
    ? (cause.details?.[0] as Reason)
    : reasonFor("step-gave-up", { step: error.activityType ?? "unknown" });
}
