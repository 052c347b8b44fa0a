import type { Checkout } from "../../adapters/git/checkout.ts";
import { homeId } from "../../adapters/home/home.ts";
import { readSchedule, scheduleFiles } from "../../adapters/home/schedules.ts";
import { CATCH_UP_MS, nextTimes, type ScheduleFacts } from "../../domain/drain/schedule.ts";
import { reasonFor } from "../../domain/refusal.ts";
import { formatDuration, utcSeconds } from "../../domain/text.ts";
import { currentTarget, runningWorker } from "../../workers/life-cycle/life-cycle.ts";
import { temporalAt } from "../../workers/life-cycle/remote.ts";
import { hasService } from "../../workers/life-cycle/service.ts";

/** This repository's schedule, and whether it will run. It starts nothing. */
export async function readScheduleFacts({ originKey }: Checkout): Promise<ScheduleFacts | null> {
  const schedule = await readSchedule(originKey);
  if (!schedule) return null;
  const { id, when, cron, timeZone, drain } = schedule;
  const target = (await runningWorker()) && (await currentTarget());
  const scope = { home: await homeId(), origin: originKey };
  const isActive = target && (await temporalAt(target, scope).isScheduleActive());
  const { due = "", reason } = (await scheduleFiles.read(id, "run")) ?? {};
  const missed = reason &&
    reason.code !== "drain-running" && {
      ...reason,
      message: `The run of ${utcSeconds(new Date(due))} did not start. ${reason.message}`,
    };
  return {
    when,
    cron,
    timeZone,
    next: nextTimes(schedule, new Date()),
    catchUp: formatDuration(CATCH_UP_MS),
    drain,
    worker: !target ? "none" : (await hasService()) ? "service" : "running",
    problem: isActive ? missed || null : reasonFor(target ? "schedule-lost" : "schedule-unserved", {}),
  };
}
