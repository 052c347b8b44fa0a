import { isDeepStrictEqual } from "node:util";
import type { WorkflowHandle } from "@temporalio/client";
import { defaultPayloadConverter } from "@temporalio/common";
import { DrainProgress } from "../domain/drain/progress.ts";
import type { DrainRequest } from "../domain/hand-off/request.ts";
import {
  ATTRIBUTES,
  DRAIN,
  type DrainInput,
  type DrainSignal,
  drainId,
  firstDrainProgress,
  PROGRESS_MEMO,
  taskQueue,
} from "../workflows/contract.ts";
import { ifAlreadyStarted, ifNotFound } from "./expected-errors.ts";
import type { Temporal } from "./temporal.ts";

export interface DrainRun {
  readonly progress: DrainProgress;
  readonly isOpen: boolean;
}

/** False when this home is draining this origin already. */
export async function startDrain(
  { client, place }: Temporal,
  { id, until }: DrainRequest,
  parallel: number,
): Promise<boolean> {
  const input: DrainInput = { ...place, request: id, parallel, until };
  const starting = client.workflow.start(DRAIN, {
    workflowId: drainId(place),
    taskQueue: taskQueue(place.home),
    args: [input],
    memo: { [PROGRESS_MEMO]: firstDrainProgress(id) },
    typedSearchAttributes: [
      { key: ATTRIBUTES.origin, value: place.origin },
      { key: ATTRIBUTES.home, value: place.home },
    ],
    staticSummary: `Drain the backlog, ${parallel} at a time`,
  });
  return starting.then(() => true, ifAlreadyStarted);
}

/** This home's newest drain of this origin. */
export async function ownDrain({ client, place }: Temporal): Promise<DrainRun | undefined> {
  const description = await client.workflow.getHandle(drainId(place)).describe().catch(ifNotFound);
  const memo = DrainProgress.safeParse(description?.memo?.[PROGRESS_MEMO]).data;
  if (!description || !memo) return undefined;
  // A run that release 0.1.0 continued as new has the first run's memo until something changes.
  const mayBeStale = isDeepStrictEqual(memo, firstDrainProgress(memo.request));
  const progress =
    (mayBeStale && (await carriedBy(client.workflow.getHandle(drainId(place), description.runId)))) || memo;
  const isOpen = description.status.name === "RUNNING";
  const wasCutOff = !isOpen && progress.state !== "finished";
  return { progress: wasCutOff ? { ...progress, state: "stopped" } : progress, isOpen };
}

async function carriedBy(run: WorkflowHandle): Promise<DrainProgress | undefined> {
  const [started] = (await run.fetchHistory()).events ?? [];
  const [input] = started?.workflowExecutionStartedEventAttributes?.input?.payloads ?? [];
  return DrainProgress.safeParse(input && defaultPayloadConverter.fromPayload<DrainInput>(input).carried).data;
}

export async function signalDrain({ client, place }: Temporal, signal: DrainSignal): Promise<void> {
  await client.workflow.getHandle(drainId(place)).signal(signal).catch(ifNotFound);
}
