import { CancellationScope, isCancellation } from "@temporalio/workflow";
import type { Progress, ReportSummary } from "../../domain/hand-off/progress.ts";
import { endStateOf } from "../../domain/hand-off/states.ts";
import { whyStopped } from "../../domain/hand-off/words.ts";
import type { RequestId } from "../../domain/ids.ts";
import { type Reason, reasonFor } from "../../domain/refusal.ts";
import { inWords } from "../../domain/text.ts";
import { reasonOf } from "../activity-policy.ts";
import type { Status } from "./status.ts";
import { endSession } from "./steps.ts";

export type Ending = Partial<Progress> & Pick<Progress, "state">;

function because(reason: Reason): Ending {
  return { state: endStateOf(reason), reason };
}

export function stopped({ current: { item } }: Status, report: ReportSummary): Ending {
  return because(whyStopped(item, report));
}

export async function timedOut(request: RequestId, { current: { item } }: Status, deadlineMs: number): Promise<Ending> {
  return because(
    reasonFor("no-report", { item, deadline: inWords(deadlineMs), session: await fateOfSession(request) }),
  );
}

/** The ending for a refusal, a fault that outlasted its retries, or a cancellation. */
export async function endingFor(
  error: unknown,
  request: RequestId,
  { current: { item, report } }: Status,
): Promise<Ending> {
  if (!isCancellation(error)) return because(reasonOf(error));
  const session = report
    ? `The work is still on its branch, for \`abcd collect ${item}\`.`
    : await fateOfSession(request);
  return because(reasonFor("cancelled", { item, session }));
}

function fateOfSession(request: RequestId): Promise<string> {
  return CancellationScope.nonCancellable(() => endSession(request).catch(() => "The session may still be running."));
}
