import type { RequestId } from "../../domain/ids.ts";
import type { ShipProgress } from "../../domain/ship/progress.ts";
import { PUSHED_SIGNAL, type ShipInput } from "../contract.ts";
import { releasing } from "../hand-off/reservation.ts";
import { awaitHinted } from "../hinted-wait.ts";
import { blocked, type Ending, notPushed, stoppedEarly } from "./endings.ts";
import { awaitBot, awaitReviewer, together } from "./reviews.ts";
import { exposeShipStatus, type ShipStatus } from "./status.ts";
import { checkShip, markPullReady, openPull, readPush } from "./steps.ts";

const PUSH = { what: "the push", signal: PUSHED_SIGNAL };

/** Takes checked work to a pull request that has had its reviews, or ends with the reason why not. */
export async function ship(input: ShipInput): Promise<ShipProgress> {
  const { request } = input;
  const status = exposeShipStatus(input);
  const ending = await releasing(request, status, (reserve) =>
    story(request, status, reserve).catch((error: unknown) => stoppedEarly(error, request, status)),
  );
  return status.update(ending);
}

async function story(request: RequestId, status: ShipStatus, reserve: () => Promise<void>): Promise<Ending> {
  const { bots, reviewers, pushesEarly, pushDeadlineMs, staysDraft } = await checkShip(request);
  await reserve();
  const localReviews = reviewers.map((name) => () => awaitReviewer(request, status, name));

  if (!pushesEarly) {
    status.update({ state: "reviewing" });
    await together(localReviews);
    if (status.blockers().length > 0) return blocked(request, status);
  }

  // The person's terminal pushes, since a key or a hook may need them.
  status.update({ state: "pushing" });
  const pushedAt = await awaitHinted(PUSH, new Date(Date.now() + pushDeadlineMs), () => readPush(request));
  if (!pushedAt) return notPushed(status, pushDeadlineMs);
  status.update({ state: "reviewing", pull: await openPull(request) });

  const botReviews = bots.map((bot) => () => awaitBot(request, status, bot, pushedAt));
  await together([...botReviews, ...(pushesEarly ? localReviews : [])]);
  if (status.blockers().length > 0) return blocked(request, status);
  if (staysDraft) return { state: status.current.pull?.isDraft ? "draft" : "ready" };
  return { state: "ready", pull: await markPullReady(request) };
}
