import type { Checkout } from "../../activities/git/checkout.ts";
import { readStep } from "../../activities/hand-off/step-files.ts";
import type { Progress } from "../../domain/hand-off/progress.ts";
import type { Run } from "../../domain/hand-off/row.ts";
import { hasEnded } from "../../domain/hand-off/states.ts";
import type { ItemId } from "../../domain/ids.ts";
import { ownRun } from "../../workers/hand-offs.ts";
import { mayHaveRuns } from "../../workers/target.ts";
import { withTemporal } from "../../workers/temporal.ts";
import { note } from "../output.ts";
import { follow } from "./follow.ts";

/**
 * A run shows its end before it closes, since it has the person left to tell. A verb that acts on that end must not
 * find it running, so it waits here first. Gives this home's newest run of the item.
 */
export async function awaitClosing(checkout: Checkout, item: ItemId): Promise<Run | undefined> {
  if (!(await mayHaveRuns())) return undefined;
  const run = await withTemporal(checkout, { say: note }, ({ client, place }) => ownRun(client, place, item));
  if (!run?.isOpen || !(await isAtEnd(run.progress))) return run;
  note(`The last hand-off of ${item} has ended. Waiting for it to close, which it does after any notify command.`);
  // After a failed gate the next attempt may follow by itself.
  return follow(checkout, item, { until: ({ progress }) => progress.request !== run.progress.request });
}

async function isAtEnd({ state, request }: Progress): Promise<boolean> {
  return state === "handed-back" ? (await readStep(request, "plan"))?.collect === "manual" : hasEnded(state);
}

/** This home's run of the item, if it is still at work. */
export async function openRun(checkout: Checkout, item: ItemId): Promise<Run | undefined> {
  const run = await awaitClosing(checkout, item);
  return run?.isOpen ? run : undefined;
}
