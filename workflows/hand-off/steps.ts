import { CancellationScope, workflowInfo } from "@temporalio/workflow";
import type { handOffActivities } from "../../activities/hand-off/activities.ts";
import type { CheckedItem } from "../../activities/hand-off/check.ts";
import type { CheckedWork } from "../../activities/hand-off/preflight.ts";
import type { ReceivedReport, Word } from "../../activities/hand-off/read-report.ts";
import type { Attempt } from "../../domain/hand-off/attempt.ts";
import type { Landing, Progress, Session } from "../../domain/hand-off/progress.ts";
import type { RequestId } from "../../domain/ids.ts";
import { activities, reasonOf } from "../activity-policy.ts";
import { preflightQueue } from "../contract.ts";

type Steps = (typeof handOffActivities)["send"] & (typeof handOffActivities)["collect"];

declare const STAGE: unique symbol;

/**
 * A request's id once its attempt has reached a stage. A step takes the id that the one before it gave, so a wrong order
 * does not compile. It is the same string throughout, and authorises nothing.
 */
export type At<Stage extends Attempt["stage"]> = RequestId & { readonly [STAGE]: Stage };
type Reached<Stage extends Attempt["stage"], Result> = Result & { readonly id: At<Stage> };

function reached<Stage extends Attempt["stage"], Result>(id: RequestId, result: Result): Reached<Stage, Result> {
  return { ...result, id: id as At<Stage> };
}

/** At a minute apart, about a day of the worker's running time. */
const A_DAY_OF_ATTEMPTS = 1440;

/** A person is watching these, so they give up soon. */
const impatient = activities<Steps>("10 minutes", 4);
export const { nextAttempt } = impatient;
/** If this fails, the hand-off says so and goes on. */
export const { endSession } = activities<Steps>("5 minutes", 8);

export async function check(request: RequestId): Promise<Reached<"checked", CheckedItem>> {
  return reached(request, await impatient.check(request));
}

/** The step itself is in ../reservation.ts, which also renews and releases. */
export async function reserve(
  checked: At<"checked">,
  reserveItem: () => Promise<void>,
): Promise<Reached<"reserved", object>> {
  await reserveItem();
  return reached(checked, {});
}

/** Run again, it only reads the first answer. */
export async function launch(reserved: At<"reserved">): Promise<Reached<"launched", { session: Session | null }>> {
  return reached(reserved, { session: await activities<Steps>("30 minutes", 6).launch(reserved) });
}

export type Received = Reached<"reported", ReceivedReport>;

/** An origin that cannot be reached is not "no report", so this one keeps trying. */
export async function readReport(launched: At<"launched">): Promise<Received | Word | null> {
  const heard = await activities<Steps>("10 minutes", A_DAY_OF_ATTEMPTS).readReport(launched);
  return heard?.report ? reached<"reported", ReceivedReport>(launched, heard) : heard;
}

export async function adopt(request: RequestId): Promise<Reached<"reported", Partial<Progress>>> {
  return reached(request, await impatient.adopt(request));
}

export async function collect(reported: At<"reported">): Promise<Reached<"collected", Landing & { notes?: string[] }>> {
  return reached(reported, await activities<Steps>("1 hour", 10).collect(reported));
}

/** Each gate has its own timeout, so this one is only a backstop. */
export async function preflight(
  collected: At<"collected">,
): Promise<Omit<CheckedWork, "branch"> & { branch?: string }> {
  const steps = activities<Steps>("7 days", 10, { taskQueue: preflightQueue(workflowInfo().taskQueue) });
  const checked: CheckedWork | string = await steps.preflight(collected);
  // Release 0.1.0 recorded the receipt's path alone.
  return typeof checked === "string" ? { receipt: checked, notes: [] } : checked;
}

/** A notification that fails changes nothing. */
export async function tellPerson(progress: Progress): Promise<void> {
  const tell = activities<Steps>("2 minutes", 2).tellPerson;
  await CancellationScope.nonCancellable(() => tell(progress.request, progress)).catch(reasonOf);
}
