import { currentCheckout } from "../app/checkout.ts";
import type { DrainFlags } from "../app/drain/control.ts";
import { forecastDrain } from "../app/drain/forecast.ts";
import type { DrainSignal } from "../domain/drain/progress.ts";
import { nextTimes, parseSchedule, SCHEDULE_FORMS } from "../domain/drain/schedule.ts";
import { parseDuration } from "../domain/duration.ts";
import type { ScheduleRequest } from "../domain/hand-off/request.ts";
import { exitCodeOf, misuse } from "../domain/refusal.ts";
import { parseAmount } from "../domain/usage.ts";
import { parseCount } from "./input.ts";
import { note, type Outcome } from "./output.ts";
import { describeSweep, describeTime } from "./views/away.ts";
import { describeDrain, forecastOutcome, scheduleOutcome, unscheduleOutcome } from "./views/drain.ts";

interface DrainOptions {
  readonly dryRun?: true;
  readonly parallel?: string;
  readonly max?: string;
  readonly for?: string;
  readonly connector?: string;
  readonly budget?: string;
  readonly stack?: true;
  readonly schedule?: readonly string[];
  readonly wait?: true;
}

const MOST_PARALLEL = 100;
const STARTING_FLAGS = ["dryRun", "parallel", "max", "for", "connector", "budget", "stack", "schedule"] as const;

export async function run(
  action: DrainSignal | "status" | "unschedule" | undefined,
  options: DrainOptions,
): Promise<Outcome> {
  if (action && STARTING_FLAGS.some((flag) => options[flag] !== undefined))
    throw misuse("drain", `\`drain ${action}\` takes only --wait and --json.`);
  const checkout = await currentCheckout();
  const [flags, timing] = [flagsIn(options), options.schedule && timingOf(options.schedule.join(" "))];
  if (options.dryRun) {
    if (timing) note(`It would start at ${nextTimes(timing, new Date()).join(", ")}, and so on.`);
    return forecastOutcome(await forecastDrain(checkout, flags));
  }

  // Loaded only now, since a dry run needs no Temporal.
  const { controlDrain, startNewDrain } = await import("../app/drain/control.ts");
  const { scheduleDrain, unscheduleDrain } = await import("../app/drain/schedule.ts");
  const { summariseDrain } = await import("../app/drain/summary.ts");
  if (timing) return scheduleOutcome(await scheduleDrain(checkout, timing, flags));
  if (action === "unschedule") return unscheduleOutcome(await unscheduleDrain(checkout));
  if (!action) {
    await startNewDrain(checkout, flags, (horizon, stalls) =>
      note(`Looking ahead to ${describeTime(horizon)}.\n\n${describeSweep(stalls)}\n`),
    );
  } else if (action !== "status") await controlDrain(checkout, action);
  const summary = await summariseDrain(checkout, options.wait === true);
  return {
    json: summary,
    text: describeDrain(summary),
    exit: options.wait && summary.reason ? exitCodeOf(summary.reason) : undefined,
  };
}

function flagsIn({ parallel = "1", max, for: duration, connector, budget: typed, stack }: DrainOptions): DrainFlags {
  const budget = typed === undefined ? undefined : parseAmount(typed);
  if (budget === null || budget === 0)
    throw misuse("drain", "--budget takes a sum of US dollars above 0, such as 20 or 7.50, with no comma.");
  return {
    connector,
    parallel: parseCount(parallel, "--parallel", "drain", MOST_PARALLEL),
    max: max === undefined ? null : parseCount(max, "--max", "drain"),
    forMs: duration === undefined ? null : parseDuration(duration, "drain"),
    budget,
    stack,
  };
}

function timingOf(when: string): Pick<ScheduleRequest, "when" | "cron" | "timeZone"> {
  const cron = parseSchedule(when);
  if (!cron) throw misuse("drain", `--schedule takes ${SCHEDULE_FORMS}.`);
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  if (timeZone && timeZone !== "Etc/Unknown") return { when: when.trim(), cron, timeZone };
  throw misuse("drain", "This computer's time zone has no name. Set TZ to one, such as Europe/Paris.");
}
