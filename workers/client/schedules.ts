import {
  ScheduleAlreadyRunning,
  ScheduleNotFoundError,
  type ScheduleOptions,
  ScheduleOverlapPolicy,
} from "@temporalio/client";
import { CATCH_UP_MS, temporalCronLines } from "../../domain/drain/schedule.ts";
import type { ScheduleRequest } from "../../domain/hand-off/request.ts";
import { SCHEDULED_DRAIN, type ScheduleInput, scheduleId, taskQueue } from "../../workflows/contract.ts";
import type { Temporal } from "./workflows.ts";

/** Makes this home's schedule for this origin, in place of any that it has. */
export async function putSchedule({ client, scope }: Temporal, { id, cron, timeZone }: ScheduleRequest): Promise<void> {
  const name = scheduleId(scope);
  const input: ScheduleInput = { ...scope, request: id };
  const options = {
    spec: { cronExpressions: temporalCronLines(cron), timezone: timeZone },
    action: {
      type: "startWorkflow",
      workflowType: SCHEDULED_DRAIN,
      workflowId: name,
      taskQueue: taskQueue(scope.home),
      args: [input],
    },
    policies: { overlap: ScheduleOverlapPolicy.SKIP, catchupWindow: CATCH_UP_MS },
    state: { paused: false },
  } satisfies Partial<ScheduleOptions>;
  await client.schedule.create({ scheduleId: name, ...options }).catch((error: unknown) => {
    if (!(error instanceof ScheduleAlreadyRunning)) throw error;
    return client.schedule.getHandle(name).update(() => options);
  });
}

/** False where there was none. */
export async function deleteSchedule({ client, scope }: Temporal): Promise<boolean> {
  return client.schedule
    .getHandle(scheduleId(scope))
    .delete()
    .then(() => true, ifGone);
}

export async function isScheduleActive({ client, scope }: Temporal): Promise<boolean> {
  return client.schedule
    .getHandle(scheduleId(scope))
    .describe()
    .then(({ state }) => !state.paused, ifGone);
}

function ifGone(error: unknown): false {
  if (error instanceof ScheduleNotFoundError) return false;
  throw error;
}
