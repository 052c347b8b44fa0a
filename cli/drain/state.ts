import { candidatesOf, readSurvey, readTurns } from "../../activities/drain/records.ts";
import type { Checkout } from "../../activities/git/checkout.ts";
import { readRequest } from "../../activities/home/requests.ts";
import type { DrainProgress } from "../../domain/drain/progress.ts";
import { type DrainRun, ownDrain } from "../../workers/drains.ts";
import { mayHaveRuns } from "../../workers/target.ts";
import { withTemporal } from "../../workers/temporal.ts";
import { note } from "../output.ts";

export async function readDrain(checkout: Checkout): Promise<DrainRun | undefined> {
  return (await mayHaveRuns()) ? withTemporal(checkout, { say: note }, ownDrain) : undefined;
}

/** With every slot full, the workflow has not yet asked for the issue that is not there. */
export async function hasNoMoreToTake({ request: id, state, isExhausted }: DrainProgress): Promise<boolean> {
  if (isExhausted || state === "finished" || state === "stopped") return true;
  const [request, survey, turns] = await Promise.all([readRequest(id), readSurvey(id), readTurns(id)]);
  return request?.kind === "drain" && candidatesOf(request, survey, turns).length === 0;
}
