import { CancellationScope, condition } from "@temporalio/workflow";
import type { handOffActivities } from "../activities/hand-off/activities.ts";
import type { RequestId } from "../domain/ids.ts";
import { activities, reasonOf } from "./activity-policy.ts";
import { addNote, type StatusWithNotes } from "./status.ts";

/** The part of the lease after which it is renewed; and after which a renewal that failed is tried again. */
const RENEW_AT = 1 / 2;
const TRY_AGAIN_AT = 1 / 24;
const TIMER = { summary: "Holding the reservation" };

/** A hand-off and a ship each register these three steps. */
type Steps = Pick<(typeof handOffActivities)["send"], "reserve" | "renew" | "release">;
/** A person is watching this one, so it gives up soon. */
const { reserve } = activities<Steps>("10 minutes", 4);
/** If these fail, the workflow says so and goes on. */
const { renew, release } = activities<Steps>("5 minutes", 8);

/** Keeps the item's reservation from when `work` takes it, and releases it on every way out. */
export async function withReservation<Result>(
  request: RequestId,
  status: StatusWithNotes,
  work: (reserveItem: () => Promise<void>) => Promise<Result>,
): Promise<Result> {
  let isOver = false;
  let renewing: Promise<void> | undefined;

  async function keepRenewing(leaseMs: number): Promise<void> {
    let part = RENEW_AT;
    while (!(await condition(() => isOver, Math.ceil(leaseMs * part), TIMER))) {
      const failure = await renew(request).then(() => undefined, reasonOf);
      if (failure)
        addNote(status, `The reservation could not be renewed: ${failure.message} The work can still be collected.`);
      part = failure ? TRY_AGAIN_AT : RENEW_AT;
    }
  }

  try {
    return await work(async () => {
      const leaseMs = await reserve(request);
      renewing = CancellationScope.nonCancellable(() => keepRenewing(leaseMs));
    });
  } finally {
    isOver = true;
    // A renewal that is under way finishes first, or it could claim the item again after the release.
    await renewing;
    const failure = await CancellationScope.nonCancellable(() => release(request)).then(() => undefined, reasonOf);
    if (failure)
      addNote(
        status,
        `The reservation could not be released: ${failure.message} Run \`abcd release ${status.current.item}\`.`,
      );
  }
}
