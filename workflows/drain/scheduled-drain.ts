import { WorkflowExecutionAlreadyStartedError } from "@temporalio/common";
import { executeChild, ParentClosePolicy } from "@temporalio/workflow";
import type { scheduleActivities } from "../../activities/drain/schedule.ts";
import { reasonFor } from "../../domain/refusal.ts";
import { activities, reasonOf } from "../activity-policy.ts";
import { DRAIN, drainOptions, type ScheduleInput } from "../contract.ts";
import type { drain } from "./drain.ts";

/** About half an hour of tries, since a laptop that has just woken may have no network yet. */
const { beginRun } = activities<typeof scheduleActivities>("30 minutes", 35);
const { missRun } = activities<typeof scheduleActivities>("2 minutes", 2);

/** One run of a schedule. It lasts as long as its drain, so Temporal skips the times that come meanwhile. */
export async function scheduledDrain({ request, ...scope }: ScheduleInput): Promise<void> {
  const run = await beginRun(request).catch((error: unknown) => missRun(request, reasonOf(error)));
  if (!run) return;
  try {
    await executeChild<typeof drain>(DRAIN, {
      ...drainOptions({ ...scope, ...run }),
      parentClosePolicy: ParentClosePolicy.ABANDON,
    });
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
    await missRun(request, reasonFor("drain-running", {}));
  }
}
