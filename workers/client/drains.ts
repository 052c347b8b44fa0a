import { isDeepStrictEqual } from "node:util";
import type { WorkflowHandle } from "@temporalio/client";
import { defaultPayloadConverter } from "@temporalio/common";
import { DrainProgress, type DrainSignal } from "../../domain/drain/progress.ts";
import type { DrainRequest } from "../../domain/hand-off/request.ts";
import { DRAIN, type DrainInput, drainId, drainOptions, firstDrainProgress } from "../../workflows/contract.ts";
import { readWorkflow, signalWorkflow, startOnce, type Temporal, type WorkflowRun } from "./workflows.ts";

export type DrainRun = WorkflowRun<DrainProgress>;

/** False when this home is draining this origin already. */
export async function startDrain(
  { client, scope }: Temporal,
  { id, until }: DrainRequest,
  parallel: number,
): Promise<boolean> {
  return startOnce(client, DRAIN, drainOptions({ ...scope, request: id, parallel, until }));
}

/** This home's newest drain of this origin. */
export async function readOwnDrain({ client, scope }: Temporal): Promise<DrainRun | undefined> {
  const run = await readWorkflow(client, drainId(scope), DrainProgress);
  if (!run) return undefined;
  const { progress: memo, isOpen, description } = run;
  // A run that release 0.1.0 continued as new has the first run's memo until something changes.
  const mayBeStale = isDeepStrictEqual(memo, firstDrainProgress(memo.request));
  const progress =
    (mayBeStale && (await carriedBy(client.workflow.getHandle(drainId(scope), description.runId)))) || memo;

  const wasCutOff = !isOpen && progress.state !== "finished";
  return { progress: wasCutOff ? { ...progress, state: "stopped" } : progress, isOpen };
}

async function carriedBy(run: WorkflowHandle): Promise<DrainProgress | undefined> {
  const [started] = (await run.fetchHistory()).events ?? [];
  const [input] = started?.workflowExecutionStartedEventAttributes?.input?.payloads ?? [];
  return DrainProgress.safeParse(input && defaultPayloadConverter.fromPayload<DrainInput>(input).carried).data;
}

export async function signalDrain({ client, scope }: Temporal, signal: DrainSignal): Promise<void> {
  await signalWorkflow(client, drainId(scope), signal);
}
