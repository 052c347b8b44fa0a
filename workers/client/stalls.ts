import type { Client, WorkflowExecutionDescription } from "@temporalio/client";
import { ApplicationFailure, defaultFailureConverter, defaultPayloadConverter } from "@temporalio/common";
import { readStoredReason } from "../../adapters/home/request-files.ts";
import { type OngoingFailure, type Progress, StoredReason } from "../../domain/hand-off/progress.ts";
import type { Run } from "../../domain/hand-off/row.ts";
import { hasEnded } from "../../domain/hand-off/states.ts";
import type { RequestId } from "../../domain/ids.ts";
import { type Reason, reasonFor } from "../../domain/refusal.ts";
import { pluralise } from "../../domain/text.ts";
import { REFUSAL_FAILURE } from "../../workflows/contract.ts";
import { askFailures } from "../control-socket.ts";
import { ifNotFound } from "./connection.ts";

// Why an open run is not getting on. Temporal knows which steps are being tried again. The worker knows what its
// watcher meets, and of a failure that a full disk kept Temporal from recording.

export interface ListedRun extends Run {
  readonly workflowId: string;
}

type PendingStep = NonNullable<WorkflowExecutionDescription["raw"]["pendingActivities"]>[number];

const DESCRIBED_AT_ONCE = 20;
/** The worker tells of every step that fails. Only one that loses its worker needs asking after, and its run stands still. */
const MOST_ASKED_AFTER = 20;
/** A step that lost its worker once is simply running again. */
const FEWEST_LOSSES = 2;

/** For one run that has been described. */
export async function stallOf(
  description: WorkflowExecutionDescription,
  request: RequestId,
  ongoing?: readonly OngoingFailure[],
): Promise<Reason | undefined> {
  if (description.status.name !== "RUNNING") return undefined;
  const known = ongoing ?? (await askFailures([request]));
  for (const pending of description.raw.pendingActivities ?? []) {
    const stall = await stallOfStep(pending, request, known);
    if (stall) return stall;
  }
  return stallOfWatch(known);
}

/** The runs, each with its stall. Most of a long list only wait for a report, and those cost no call to Temporal. */
export async function withStalls(client: Client, runs: readonly ListedRun[]): Promise<ListedRun[]> {
  const going = runs.filter(canStall);
  const failuresOf = new Map<RequestId, OngoingFailure[]>();
  for (const failing of await askFailures(going.map(({ progress }) => progress.request)))
    failuresOf.set(failing.request, [...(failuresOf.get(failing.request) ?? []), failing]);

  const stillest = new Set(
    going
      .filter(({ progress }) => !isWaiting(progress))
      .sort((one, other) => Date.parse(one.progress.updatedAt) - Date.parse(other.progress.updatedAt))
      .slice(0, MOST_ASKED_AFTER),
  );
  const stalls = new Map<ListedRun, Reason | undefined>();
  async function examine(run: ListedRun): Promise<void> {
    const { request } = run.progress;
    const ongoing = failuresOf.get(request) ?? [];
    const mayHaveStep = stillest.has(run) || ongoing.some(({ isStep }) => isStep);
    const description = mayHaveStep && (await client.workflow.getHandle(run.workflowId).describe().catch(ifNotFound));
    stalls.set(run, description ? await stallOf(description, request, ongoing) : stallOfWatch(ongoing));
  }
  for (let from = 0; from < going.length; from += DESCRIBED_AT_ONCE)
    await Promise.all(going.slice(from, from + DESCRIBED_AT_ONCE).map(examine));
  return runs.map((run) => (stalls.get(run) ? { ...run, stall: stalls.get(run) } : run));
}

/** A run that shows its end has only the person left to tell, and a notification that fails changes nothing. */
export function canStall({ isOpen, progress }: Run): boolean {
  return isOpen && !hasEnded(progress.state);
}

function isWaiting({ deadline }: Progress): boolean {
  return deadline !== null && Date.parse(deadline) > Date.now();
}

async function stallOfStep(
  { activityType, attempt, lastFailure }: PendingStep,
  request: RequestId,
  ongoing: readonly OngoingFailure[],
): Promise<Reason | undefined> {
  const step = activityType?.name ?? "unknown";
  const failures = Math.max(1, (attempt ?? 1) - 1);
  const cause =
    ongoing.find(({ isStep, source }) => isStep && source === step)?.reason ??
    (await recordedReason(lastFailure, request)) ??
    (lastFailure && failures >= FEWEST_LOSSES ? reasonFor("step-lost", {}) : undefined);
  if (!cause) return undefined;
  const stall = reasonFor("step-failing", { step, times: pluralise(failures, "time"), problem: problemOf(cause) });
  return { ...stall, blame: cause.blame ?? stall.blame };
}

async function recordedReason(failure: PendingStep["lastFailure"], request: RequestId): Promise<Reason | undefined> {
  const error = failure && defaultFailureConverter.failureToError(failure, defaultPayloadConverter);
  const isRefusal = error instanceof ApplicationFailure && error.type === REFUSAL_FAILURE;
  const reason = isRefusal ? StoredReason.safeParse(error.details?.[0]).data : undefined;
  return reason && ((await readStoredReason(request, reason.code).catch(() => undefined)) ?? reason);
}

function stallOfWatch(ongoing: readonly OngoingFailure[]): Reason | undefined {
  const failing = ongoing.find(({ isStep }) => !isStep);
  if (!failing) return undefined;
  const { fix, blame } = failing.reason;
  const stall = reasonFor("watch-failing", { what: failing.source, problem: problemOf(failing.reason), fix });
  return { ...stall, blame: blame ?? stall.blame };
}

/** A list shows only a reason's first line, so the first of the other program's words join it. */
function problemOf({ message }: Reason): string {
  return message.replace("\n", " ");
}
