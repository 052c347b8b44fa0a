import { CancellationScope, isCancellation, sleep } from "@temporalio/workflow";
import type { RequestId } from "../../domain/ids.ts";
import { reasonOf } from "../activity-policy.ts";
import type { Status } from "./status.ts";
import { release, renew, reserve } from "./steps.ts";

/** A failed renewal is tried again after this part of the lease: an hour in 24. */
const AFTER_A_FAILURE = 1 / 24;

/** Holds the item's reservation while `work` runs, and releases it on every way out. */
export async function whileReserved<Result>(
  request: RequestId,
  status: Status,
  work: () => Promise<Result>,
): Promise<Result> {
  const renewals = new CancellationScope();
  let renewing: Promise<void> | undefined;
  try {
    const leaseMs = await reserve(request);
    renewing = renewals.run(() => keepRenewing(request, status, leaseMs));
    return await work();
  } finally {
    renewals.cancel();
    await CancellationScope.nonCancellable(async () => {
      await renewing;
      await release(request).catch((error: unknown) =>
        status.note(
          `The reservation could not be released: ${reasonOf(error).message} Run \`abcd release ${status.current.item}\`.`,
        ),
      );
    });
  }
}

async function keepRenewing(request: RequestId, status: Status, leaseMs: number): Promise<void> {
  for (let hasFailed = false; ; ) {
    try {
      await sleep(Math.ceil(leaseMs * (hasFailed ? AFTER_A_FAILURE : 1 / 2)));
      await renew(request);
      hasFailed = false;
    } catch (error) {
      if (isCancellation(error)) return;
      status.note(`The reservation could not be renewed: ${reasonOf(error).message} The work can still be collected.`);
      hasFailed = true;
    }
  }
}
