import { CancellationScope, isCancellation, sleep } from "@temporalio/workflow";
import type { AwaitedBot } from "../../activities/ship/check.ts";
import type { RequestId } from "../../domain/ids.ts";
import { isTransient } from "../../domain/refusal.ts";
import { reasonOf } from "../activity-policy.ts";
import { type ShipStatus, setReview } from "./status.ts";
import { askBot, glanceAtBot, readBot, review } from "./steps.ts";

/** Looks until the bot has answered, or until a look that began after its deadline found nothing. */
export async function awaitBot(
  request: RequestId,
  status: ShipStatus,
  { name, deadlineMs, lookEveryMs }: AwaitedBot,
  pushedAt: string,
): Promise<void> {
  const deadline = new Date(Date.parse(pushedAt) + deadlineMs);
  const who = { name, by: "bot", deadline: deadline.toISOString() } as const;
  setReview(status, { ...who, result: "waiting", why: null });
  await askBot(request, name);
  while (Date.now() < deadline.getTime()) {
    const look = await glanceAtBot(request, name).catch(ifItMayPass);
    if (look) setReview(status, { ...who, ...look });
    if (look && look.result !== "waiting") return;
    await sleep(Math.max(1, Math.min(lookEveryMs, deadline.getTime() - Date.now())));
  }
  // A forge that cannot be reached is not silence, so this look must succeed.
  const { result, why } = await readBot(request, name);
  setReview(status, { ...who, result: result === "waiting" ? "not-reviewed" : result, why });
}

function ifItMayPass(error: unknown): undefined {
  if (isCancellation(error) || !isTransient(reasonOf(error))) throw error;
}

export async function awaitReviewer(request: RequestId, status: ShipStatus, name: string): Promise<void> {
  const who = { name, by: "reviewer", deadline: null } as const;
  setReview(status, { ...who, result: "waiting", why: null });
  setReview(status, { ...who, ...(await review(request, name)) });
}

/** Runs them at once. When one fails the others are cancelled, and have ended before this throws. */
export async function runTogether(tasks: readonly (() => Promise<void>)[]): Promise<void> {
  const scope = new CancellationScope();
  await scope.run(async () => {
    const running = tasks.map((task) => task());
    try {
      await Promise.all(running);
    } catch (error) {
      scope.cancel();
      await Promise.allSettled(running);
      throw error;
    }
  });
}
