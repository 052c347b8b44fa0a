import { openCheckout } from "../../adapters/git/checkout.ts";
import { fetchOrigin } from "../../adapters/git/fetch.ts";
import { drainFiles } from "../../adapters/home/drains.ts";
import { readRequest } from "../../adapters/home/requests.ts";
import { readSchedule, scheduleFiles } from "../../adapters/home/schedules.ts";
import { planDrain } from "../../adapters/trackers/drain-plan.ts";
import { dueTime } from "../../domain/drain/schedule.ts";
import { StoredReason } from "../../domain/hand-off/progress.ts";
import type { ScheduleRequest } from "../../domain/hand-off/request.ts";
import type { RequestId } from "../../domain/ids.ts";
import { type Reason, refusal } from "../../domain/refusal.ts";
import { notify } from "../notify.ts";
import { recordDrain } from "./survey.ts";

interface Run {
  readonly request: RequestId;
  readonly parallel: number;
  readonly until: string | null;
}

/**
 * Records the drain for the time that has come, under the rule as it is now. Anyone on loopback can trigger a schedule, so the
 * person's record and this computer's clock decide: each time gives one drain, with one budget. Null where none is due.
 */
async function beginRun(schedule: ScheduleRequest): Promise<Run | null> {
  const { id, originKey, drain: settings } = schedule;
  if ((await readSchedule(originKey))?.id !== id) throw refusal("not-authorised", {});
  return scheduleFiles.withLock(id, "run", async () => {
    const due = dueTime(schedule, new Date())?.toISOString();
    let run = await scheduleFiles.read(id, "run");
    if (!due || (run && run.due > due)) return null;
    if (run?.due !== due) {
      const checkout = await openCheckout(schedule.checkout);
      const origin = await fetchOrigin(checkout);
      const plan = await planDrain(checkout, origin, undefined, settings.stack ? [] : undefined);
      run = { due, drain: (await recordDrain(checkout, origin, plan, settings, id)).id };
      await scheduleFiles.write(id, "run", run);
    }
    const drain = run.drain && (await readRequest(run.drain));
    const isSpent = drain && (await drainFiles.read(drain.id, "control"))?.word === "stop";
    return drain?.kind === "drain" && !isSpent
      ? { request: drain.id, parallel: settings.parallel, until: drain.until }
      : null;
  });
}

/** Notes why the time that has come began no drain, and tells the person. */
async function missRun(schedule: ScheduleRequest, told: Reason): Promise<void> {
  const { id, originKey } = schedule;
  const due = dueTime(schedule, new Date())?.toISOString();
  if (!due || (await readSchedule(originKey))?.id !== id) return;
  const reason = StoredReason.parse(told);
  const run = await scheduleFiles.read(id, "run");
  await scheduleFiles.write(id, "run", { due, reason });
  // Once is enough for a schedule that comes round often. The person's own drain is no news to them.
  if (run?.reason?.code === reason.code || reason.code === "drain-running") return;
  const text = `The scheduled drain did not start. ${reason.message}`;
  await notify(schedule, async () => ({ kind: "drain", item: null, text, state: "refused", reason }));
}

export const scheduleActivities = { beginRun, missRun };
