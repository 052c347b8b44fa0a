import type { Checkout } from "../../adapters/git/checkout.ts";
import { recordRequest } from "../../adapters/home/requests.ts";
import { readSchedule, removeSchedule, setSchedule } from "../../adapters/home/schedules.ts";
import type { ScheduleFacts } from "../../domain/drain/schedule.ts";
import type { ScheduleRequest } from "../../domain/hand-off/request.ts";
import { refusal } from "../../domain/refusal.ts";
import { mayHaveRuns } from "../../workers/client/target.ts";
import { readDrain } from "../rows/runs.ts";
import { readScheduleFacts } from "../rows/schedule.ts";
import { onTemporal } from "../temporal.ts";
import { ui } from "../ui.ts";
import { checkDrain, type DrainFlags } from "./control.ts";

/** Makes the repository's schedule, in place of any that it has. Its drains get this shell's environment. */
export async function scheduleDrain(
  checkout: Checkout,
  timing: Pick<ScheduleRequest, "when" | "cron" | "timeZone">,
  flags: DrainFlags,
): Promise<ScheduleFacts | null> {
  const { settings } = await checkDrain(checkout, flags);
  const earlier = await readSchedule(checkout.originKey);
  const request = await recordRequest<ScheduleRequest>(checkout, { kind: "schedule", ...timing, drain: settings });
  await setSchedule(request);
  await onTemporal(checkout, (temporal) => temporal.putSchedule(request), [request.id]).catch(
    async (error: unknown) => {
      await (earlier ? setSchedule(earlier) : removeSchedule(checkout.originKey));
      throw error;
    },
  );
  if (earlier) ui.note(`This replaces the schedule for "${earlier.when}".`);
  return readScheduleFacts(checkout);
}

/** A drain that has begun goes on. */
export async function unscheduleDrain(checkout: Checkout): Promise<{ when: string | null; isDraining: boolean }> {
  const schedule = await readSchedule(checkout.originKey).catch(() => undefined);
  // First, since without the record no run starts anything, whatever becomes of the call to Temporal.
  await removeSchedule(checkout.originKey);
  const wasThere = (await mayHaveRuns()) && (await onTemporal(checkout, (temporal) => temporal.deleteSchedule()));
  if (!schedule && !wasThere) throw refusal("no-schedule", {});
  return { when: schedule?.when ?? null, isDraining: (await readDrain(checkout))?.isOpen === true };
}
