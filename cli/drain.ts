import { currentCheckout } from "../app/checkout.ts";
import { forecastDrain } from "../app/drain/forecast.ts";
import type { DrainSignal } from "../domain/drain/progress.ts";
import { parseDuration } from "../domain/duration.ts";
import { exitCodeOf, misuse } from "../domain/refusal.ts";
import { parseCount } from "./input.ts";
import { note, type Outcome } from "./output.ts";
import { describeSweep, describeTime } from "./views/away.ts";
import { describeDrain, forecastOutcome } from "./views/drain.ts";

interface DrainOptions {
  readonly dryRun?: true;
  readonly parallel?: string;
  readonly max?: string;
  readonly for?: string;
  readonly connector?: string;
  readonly wait?: true;
}

const MOST_PARALLEL = 100;

export async function run(action: DrainSignal | "status" | undefined, options: DrainOptions): Promise<Outcome> {
  const misplaced = (["dryRun", "parallel", "max", "for", "connector"] as const).some(
    (flag) => options[flag] !== undefined,
  );
  if (action && misplaced) throw misuse("drain", `\`drain ${action}\` takes only --wait and --json.`);
  const checkout = await currentCheckout();
  const { connector } = options;
  const max = options.max === undefined ? null : parseCount(options.max, "--max", "drain");
  if (options.dryRun) return forecastOutcome(await forecastDrain(checkout, { connector, max }));

  // Loaded only now, since a dry run needs no Temporal.
  const { controlDrain, startNewDrain } = await import("../app/drain/control.ts");
  const { summariseDrain } = await import("../app/drain/summary.ts");
  if (!action) {
    const parallel = parseCount(options.parallel ?? "1", "--parallel", "drain", MOST_PARALLEL);
    const until =
      options.for === undefined ? null : new Date(Date.now() + parseDuration(options.for, "drain")).toISOString();
    await startNewDrain(checkout, { parallel, max, until, connector }, (horizon, stalls) =>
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
