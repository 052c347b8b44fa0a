import type { RequestId } from "../../domain/ids.ts";
import type { ShipProgress } from "../../domain/ship/progress.ts";
import { PUSHED_SIGNAL, type ShipInput } from "../contract.ts";
import { withReservation } from "../reservation.ts";
import { waitForSignalOrDeadline } from "../wait-for-signal.ts";
import { blocked, notPushed, type ShipEnding, stoppedEarly } from "./endings.ts";
import { awaitBot, awaitReviewer, runTogether } from "./reviews.ts";
import { blockersOf, exposeShipStatus, type ShipStatus } from "./status.ts";
import { checkShip, markPullReady, openPull, readPush } from "./steps.ts";

const PUSH = { what: "the push", signal: PUSHED_SIGNAL };

/** Takes checked work to a pull request that has had its reviews, or ends with the reason why not. */
export async function ship(input: ShipInput): Promise<ShipProgress> {
  const { request } = input;
  const status = exposeShipStatus(input);
  const ending = await withReservation(request, status, (reserve) =>
    story(request, status, reserve).catch((error: unknown) => stoppedEarly(error, request, status)),
  );
  return status.update(ending);
}

async function story(request: RequestId, status: ShipStatus, reserve: () => Promise<void>): Promise<ShipEnding> {
  const { bots, reviewers, pushesEarly, pushDeadlineMs, staysDraft } = await checkShip(request);
  await reserve();
  const localReviews = reviewers.map((name) => () => awaitReviewer(request, status, name));

  if (!pushesEarly) {
    status.update({ state: "reviewing" });
    await runTogether(localReviews);
    if (blockersOf(status).length > 0) return blocked(request, status);
  }

  // The person's terminal pushes, since a key or a hook may need them.
  status.update({ state: "pushing" });
  const pushedAt = await waitForSignalOrDeadline(PUSH, new Date(Date.now() + pushDeadlineMs), () => readPush(request));
  if (!pushedAt) return notPushed(status, pushDeadlineMs);
  status.update({ state: "reviewing", pull: await openPull(request) });

  const botReviews = bots.map((bot) => () => awaitBot(request, status, bot, pushedAt));
  await runTogether([...botReviews, ...(pushesEarly ? localReviews : [])]);
  if (blockersOf(status).length > 0) return blocked(request, status);
  if (staysDraft) return { state: status.current.pull?.isDraft ? "draft" : "ready" };
  return { state: "ready", pull: await markPullReady(request) };
}
