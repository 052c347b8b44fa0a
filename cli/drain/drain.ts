import { openCheckout } from "../../activities/git/checkout.ts";
import { refusal } from "../../domain/refusal.ts";
import type { DrainSignal } from "../../workflows/contract.ts";
import type { Outcome } from "../output.ts";
import { dryRun } from "./dry-run.ts";

export interface DrainOptions {
  readonly dryRun?: true;
  readonly parallel?: string;
  readonly max?: string;
  readonly for?: string;
  readonly connector?: string;
  readonly wait?: true;
}

export async function run(action: DrainSignal | "status" | undefined, options: DrainOptions): Promise<Outcome> {
  const misplaced = (["dryRun", "parallel", "max", "for", "connector"] as const).some(
    (flag) => options[flag] !== undefined,
  );
  if (action && misplaced)
    throw refusal("usage", { verb: "drain", problem: `\`drain ${action}\` takes only --wait and --json.` });
  const checkout = await openCheckout(process.cwd());
  if (options.dryRun) return dryRun(checkout, options);
  // Loaded only now, since a dry run needs no Temporal.
  const { controlDrain, startNewDrain } = await import("./control.ts");
  const { summarise } = await import("./summary.ts");
  if (!action) await startNewDrain(checkout, options);
  else if (action !== "status") await controlDrain(checkout, action);
  return summarise(checkout, options.wait === true);
}
