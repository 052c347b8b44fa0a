import { workflowInfo } from "@temporalio/workflow";
import type { landActivities } from "../../activities/land/activities.ts";
import type { ItemId, RequestId } from "../../domain/ids.ts";
import type { GateAnswer, HowToCheck } from "../../domain/land/sift.ts";
import { activities } from "../activity-policy.ts";
import { preflightQueue } from "../contract.ts";

type Steps = typeof landActivities;

/** A person is watching these, so they give up soon. */
export const { planLand, stackItems, setAside, refuseRedBase, offerStack, refuseBusyOrigin } = activities<Steps>(
  "1 hour",
  4,
);

/** These follow a push, and each is safe to repeat. */
export const { readStackPush, announceLanded, openStackPull } = activities<Steps>("10 minutes", 8);

/** Each gate has its own timeout, so this one is only a backstop. */
export function checkStack(request: RequestId, items: readonly ItemId[], how: HowToCheck): Promise<GateAnswer> {
  return activities<Steps>("7 days", 10, { taskQueue: preflightQueue(workflowInfo().taskQueue) }).checkStack(
    request,
    items,
    how,
  );
}
