import { CancellationScope, isCancellation } from "@temporalio/workflow";
import type { RequestId } from "../../domain/ids.ts";
import { type Reason, reasonFor } from "../../domain/refusal.ts";
import { howToMarkReady, type ShipProgress } from "../../domain/ship/progress.ts";
import { formatDuration } from "../../domain/text.ts";
import { reasonOf } from "../activity-policy.ts";
import { addNote } from "../status.ts";
import { blockersOf, type ShipStatus } from "./status.ts";
import { explainStop } from "./steps.ts";

export type ShipEnding = Partial<ShipProgress> & Pick<ShipProgress, "state">;

export async function blocked(request: RequestId, status: ShipStatus): Promise<ShipEnding> {
  const { item, pull } = status.current;
  const overrule = pull ? howToMarkReady(pull) : `run \`abcd ship ${item} --early-push\``;
  const reason = reasonFor("review-blocks", { item, names: blockersOf(status).join(" and "), overrule });
  await explain(request, status, reason);
  return { state: "blocked", reason };
}

export function notPushed({ current: { item } }: ShipStatus, deadlineMs: number): ShipEnding {
  return { state: "stopped", reason: reasonFor("ship-not-pushed", { item, deadline: formatDuration(deadlineMs) }) };
}

/** The ending for a refusal, a fault that outlasted its retries, or a cancellation. */
export async function stoppedEarly(error: unknown, request: RequestId, status: ShipStatus): Promise<ShipEnding> {
  const { item, reviews } = status.current;
  const cause = isCancellation(error) ? reasonFor("ship-cancelled", { item }) : reasonOf(error);
  const reason = cause.code === "step-gave-up" ? reasonFor("ship-gave-up", { item }) : cause;
  await explain(request, status, reason);
  return {
    state: isCancellation(error) ? "cancelled" : "stopped",
    reason,
    reviews: reviews.map((review) =>
      review.result === "waiting" ? { ...review, result: "not-reviewed", why: "the ship ended first" } : review,
    ),
  };
}

async function explain(request: RequestId, status: ShipStatus, { code }: Reason): Promise<void> {
  if (code === "not-authorised") return;
  const failure = await CancellationScope.nonCancellable(() => explainStop(request, code)).then(
    () => undefined,
    reasonOf,
  );
  if (failure) addNote(status, `The pull request could not be told why the ship stopped: ${failure.message}`);
}
