import { CancellationScope, condition } from "@temporalio/workflow";
import type { ItemId, RequestId } from "../../domain/ids.ts";
import { reasonOf } from "../activity-policy.ts";
import { release, renew, reserve } from "./steps.ts";

/** The part of the lease after which it is renewed; and after which a renewal that failed is tried again. */
const RENEW_AT = 1 / 2;
const TRY_AGAIN_AT = 1 / 24;
const TIMER = { summary: "Holding the reservation" };

/** A hand-off's status, or a ship's. */
interface Noting {
  readonly current: { readonly item: ItemId };
  note(text: string): void;
}

/** Keeps the item's reservation from when `work` takes it, and releases it on every way out. */
export async function releasing<Result>(
  request: RequestId,
  status: Noting,
  work: (reserve: () => Promise<void>) => Promise<Result>,
): Promise<Result> {
  let isOver = false;
  let renewing: Promise<void> | undefined;

  async function keepRenewing(leaseMs: number): Promise<void> {
    let part = RENEW_AT;
    while (!(await condition(() => isOver, Math.ceil(leaseMs * part), TIMER))) {
      const failure = await renew(request).then(() => undefined, reasonOf);
      if (failure)
        status.note(`The reservation could not be renewed: ${failure.message} The work can still be collected.`);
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
      status.note(
        `The reservation could not be released: ${failure.message} Run \`abcd release ${status.current.item}\`.`,
      );
  }
}
