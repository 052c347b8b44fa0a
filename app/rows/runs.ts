import type { Checkout } from "../../adapters/git/checkout.ts";
import { readSurvey, readTurns } from "../../adapters/home/drains.ts";
import { readRequest } from "../../adapters/home/requests.ts";
import { candidatesOf, type DrainProgress } from "../../domain/drain/progress.ts";
import type { LandRequest } from "../../domain/hand-off/request.ts";
import type { Run } from "../../domain/hand-off/row.ts";
import type { ItemId } from "../../domain/ids.ts";
import type { LandProgress } from "../../domain/land/progress.ts";
import type { DrainRun } from "../../workers/client/drains.ts";
import { externalTarget, mayHaveRuns } from "../../workers/client/target.ts";
import { onTemporal } from "../temporal.ts";

/**
 * The newest run of each item, or of one. Visibility lags a little, so for that one and for `exact` it asks the run too.
 * `meanwhile` is called once the listing has been asked for, but only of a server that shares this computer's clock.
 */
export async function readRuns(
  checkout: Checkout,
  only: ItemId | undefined,
  exact: readonly ItemId[],
  meanwhile?: () => void,
): Promise<Map<ItemId, Run>> {
  if (!(await mayHaveRuns())) return new Map();
  return onTemporal(checkout, async (temporal) => {
    const [listed] = await Promise.all([temporal.newestRuns(only), externalTarget() ?? meanwhile?.()]);
    const runs = new Map(listed.map((run) => [run.progress.item, run]));
    for (const item of only ? [only] : exact.filter((each) => runs.get(each)?.isOpen !== false)) {
      const own = await temporal.readOwnRun(item);
      if (own && (own.isOpen || !isLater(runs.get(item), own))) runs.set(item, own);
    }
    return runs;
  });
}

/** On a shared server, a later run may be a colleague's. */
function isLater(listed: Run | undefined, { progress: own }: Run): boolean {
  return listed !== undefined && listed.progress.request !== own.request && listed.progress.updatedAt > own.updatedAt;
}

export async function readDrain(checkout: Checkout): Promise<DrainRun | undefined> {
  return (await mayHaveRuns()) ? onTemporal(checkout, (temporal) => temporal.readOwnDrain()) : undefined;
}

/** With every slot full, the workflow has not yet asked for the issue that is not there. */
export async function hasNoMoreToTake({ request: id, state, isExhausted }: DrainProgress): Promise<boolean> {
  if (isExhausted || state === "finished" || state === "stopped") return true;
  const [request, survey, turns] = await Promise.all([readRequest(id), readSurvey(id), readTurns(id)]);
  return request?.kind === "drain" && candidatesOf(request, survey, turns).length === 0;
}

/** This home's `land` in this repository, if one has not ended. */
export async function findOpenLand(
  checkout: Checkout,
): Promise<{ progress: LandProgress; request: LandRequest } | undefined> {
  const run = (await mayHaveRuns()) ? await onTemporal(checkout, (temporal) => temporal.readOwnLand()) : undefined;
  const request = run?.isOpen ? await readRequest(run.progress.request) : undefined;
  return run && request?.kind === "land" ? { progress: run.progress, request } : undefined;
}
