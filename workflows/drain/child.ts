import { WorkflowExecutionAlreadyStartedError } from "@temporalio/common";
import { ChildWorkflowCancellationType, ParentClosePolicy, startChild } from "@temporalio/workflow";
import type { Progress } from "../../domain/hand-off/progress.ts";
import type { ItemId, RequestId } from "../../domain/ids.ts";
import { reasonFor } from "../../domain/refusal.ts";
import { HAND_OFF, handOffOptions, type Place } from "../contract.ts";
import type { handOff } from "../hand-off/hand-off.ts";

export interface Child {
  readonly ended: Promise<Pick<Progress, "state" | "reason" | "report">>;
}

/** Starts a hand-off that outlives the drain. Undefined when the person's own hand-off of the item is running. */
export async function startChildHandOff(
  { home, origin }: Place,
  { item, request }: { item: ItemId; request: RequestId },
): Promise<Child | undefined> {
  try {
    const handle = await startChild<typeof handOff>(HAND_OFF, {
      ...handOffOptions({ home, origin, item, request, from: "check" }, new Date()),
      parentClosePolicy: ParentClosePolicy.ABANDON,
      cancellationType: ChildWorkflowCancellationType.ABANDON,
    });
    return {
      ended: handle
        .result()
        .catch(() => ({ state: "cancelled", reason: reasonFor("terminated", { item }), report: null })),
    };
  } catch (error) {
    if (error instanceof WorkflowExecutionAlreadyStartedError) return undefined;
    throw error;
  }
}
