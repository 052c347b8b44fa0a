import { CancellationScope, isCancellation } from "@temporalio/workflow";
import { type Progress, type ReportSummary, whyStopped } from "../../domain/hand-off/progress.ts";
import { endStateOf } from "../../domain/hand-off/states.ts";
import type { RequestId } from "../../domain/ids.ts";
import { type Reason, reasonFor } from "../../domain/refusal.ts";
import { formatDuration } from "../../domain/text.ts";
import { reasonOf } from "../activity-policy.ts";
import type { HandOffStatus } from "./status.ts";
import { endSession } from "./steps.ts";

export type HandOffEnding = Partial<Progress> & Pick<Progress, "state">;

function endingOf(reason: Reason): HandOffEnding {
  return { state: endStateOf(reason), reason };
}

export function stopped({ current: { item } }: HandOffStatus, report: ReportSummary): HandOffEnding {
  return endingOf(whyStopped(item, report));
}

export async function timedOut(
  request: RequestId,
  { current: { item, startedAt } }: HandOffStatus,
  { deadlineMs, startMs }: { deadlineMs: number; startMs?: number },
): Promise<HandOffEnding> {
  const facts = { item, deadline: formatDuration(deadlineMs), session: await fateOfSession(request) };
  if (startedAt || startMs === undefined) return endingOf(reasonFor("no-report", facts));
  const next = `Once the host can start sessions, run \`abcd retry ${item}\`. A late report will show in \`abcd list\`.`;
  // Programs know a time-out with nothing to show by this code.
  return endingOf({ ...reasonFor("never-started", { ...facts, next }), code: "no-report" });
}

/** The ending for a refusal, a fault that outlasted its retries, or a cancellation. */
export async function endingFor(
  error: unknown,
  request: RequestId,
  { current: { item, report } }: HandOffStatus,
): Promise<HandOffEnding> {
  if (!isCancellation(error)) return endingOf(reasonOf(error));
  const session = report
    ? `The work is still on its branch, for \`abcd collect ${item}\`.`
    : await fateOfSession(request);
  return endingOf(reasonFor("cancelled", { item, session }));
}

function fateOfSession(request: RequestId): Promise<string> {
  return CancellationScope.nonCancellable(() => endSession(request).catch(() => "The session may still be running."));
}
