import { CancellationScope, isCancellation, ParentClosePolicy, startChild, workflowInfo } from "@temporalio/workflow";
import type { evidenceActivities } from "../../activities/evidence/activities.ts";
import type { RequestId } from "../../domain/ids.ts";
import { activities, reasonOf } from "../activity-policy.ts";
import { ATTRIBUTES, EVIDENCE, evidenceOptions, evidenceQueue } from "../contract.ts";

type Steps = typeof evidenceActivities;

/** Tries the tests of work that has passed. It is a workflow of its own, so that the hand-off can close first. */
export async function evidence(request: RequestId): Promise<void> {
  // It waits for every other gate, and each run has its own timeout, so this one is only a backstop.
  const { gatherEvidence } = activities<Steps>("7 days", 4, { taskQueue: evidenceQueue(workflowInfo().taskQueue) });
  const { giveUpEvidence } = activities<Steps>("10 minutes", 4);
  await gatherEvidence(request).catch((error: unknown) => {
    const code = isCancellation(error) ? "cancelled" : reasonOf(error).code;
    return CancellationScope.nonCancellable(() => giveUpEvidence(request, code)).catch(reasonOf);
  });
}

/** From a hand-off, which it outlives. */
export async function startEvidence(request: RequestId): Promise<void> {
  const home = workflowInfo().typedSearchAttributes.get(ATTRIBUTES.home) ?? "";
  const options = { ...evidenceOptions(home, request), parentClosePolicy: ParentClosePolicy.ABANDON };
  await CancellationScope.nonCancellable(() => startChild<typeof evidence>(EVIDENCE, options));
}
