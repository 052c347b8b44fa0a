import type { LandRequest } from "../../domain/hand-off/request.ts";
import { isLandUnderWay, LandProgress } from "../../domain/land/progress.ts";
import type { Reason } from "../../domain/refusal.ts";
import { reasonFor } from "../../domain/refusal.ts";
import { pluralise } from "../../domain/text.ts";
import type { LandInput } from "../../workflows/contract.ts";
import {
  ATTRIBUTES,
  firstLandProgress,
  LAND,
  landId,
  PROGRESS_MEMO,
  PUSHED_SIGNAL,
  taskQueue,
} from "../../workflows/contract.ts";
import { stallOf } from "./stalls.ts";
import type { Temporal, WorkflowRun } from "./workflows.ts";
import { cancelWorkflow, readWorkflow, signalWorkflow, startOnce } from "./workflows.ts";

export interface LandRun extends WorkflowRun<LandProgress> {
  readonly stall?: Reason;
}

/** False when this home is landing on this origin already. */
export async function startLand({ client, scope }: Temporal, { id, items }: LandRequest): Promise<boolean> {
  const input: LandInput = { ...scope, request: id };
  return startOnce(client, LAND, {
    workflowId: landId(scope),
    taskQueue: taskQueue(scope.home),
    args: [input],
    memo: { [PROGRESS_MEMO]: firstLandProgress(input) },
    typedSearchAttributes: [
      { key: ATTRIBUTES.origin, value: scope.origin },
      { key: ATTRIBUTES.home, value: scope.home },
    ],
    staticSummary: `Land ${pluralise(items.length, "item")}`,
  });
}

/** This home's newest land on this origin. */
export async function readOwnLand({ client, scope }: Temporal): Promise<LandRun | undefined> {
  const run = await readWorkflow(client, landId(scope), LandProgress);
  if (!run) return undefined;
  const { progress, isOpen, description } = run;
  if (!isLandUnderWay(progress.state)) return { progress, isOpen };
  return isOpen
    ? { progress, isOpen, stall: await stallOf(description, progress.request) }
    : { progress: { ...progress, state: "nothing", reason: reasonFor("land-ended", {}) }, isOpen };
}

export async function hintLandPushed({ client, scope }: Temporal): Promise<void> {
  await signalWorkflow(client, landId(scope), PUSHED_SIGNAL);
}

export function cancelLand({ client, scope }: Temporal): Promise<void> {
  return cancelWorkflow(client, landId(scope));
}
