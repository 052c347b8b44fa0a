import { CancellationScope, workflowInfo } from "@temporalio/workflow";
import type { handOffActivities } from "../../activities/hand-off/activities.ts";
import type { CheckedWork } from "../../activities/hand-off/preflight.ts";
import type { Progress } from "../../domain/hand-off/progress.ts";
import type { RequestId } from "../../domain/ids.ts";
import { activities, reasonOf } from "../activity-policy.ts";
import { preflightQueue } from "../contract.ts";

type Steps = (typeof handOffActivities)["send"] & (typeof handOffActivities)["collect"];

/** At a minute apart, about a day of the worker's running time. */
const A_DAY_OF_ATTEMPTS = 1440;

/** A person is watching these, so they give up soon. */
export const { check, reserve, adopt, nextAttempt } = activities<Steps>("10 minutes", 4);
/** Run again, it only reads the first answer. */
export const { launch } = activities<Steps>("30 minutes", 6);
/** An origin that cannot be reached is not "no report", so this one keeps trying. */
export const { readReport } = activities<Steps>("10 minutes", A_DAY_OF_ATTEMPTS);
export const { collect } = activities<Steps>("1 hour", 10);
/** If these fail, the hand-off says so and goes on. */
export const { renew, release, endSession } = activities<Steps>("5 minutes", 8);

/** Each gate has its own timeout, so this one is only a backstop. Release 0.1.0 recorded the receipt's path alone. */
export function preflight(request: RequestId): Promise<CheckedWork | string> {
  return activities<Steps>("7 days", 10, { taskQueue: preflightQueue(workflowInfo().taskQueue) }).preflight(request);
}

/** A notification that fails changes nothing. */
export async function tellPerson(progress: Progress): Promise<void> {
  const tell = activities<Steps>("2 minutes", 2).tellPerson;
  await CancellationScope.nonCancellable(() => tell(progress.request, progress)).catch(reasonOf);
}
