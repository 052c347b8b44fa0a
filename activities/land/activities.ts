import { openCheckout } from "../../adapters/git/checkout.ts";
import { landFiles } from "../../adapters/home/lands.ts";
import { journal } from "../../adapters/home/request-files.ts";
import type { Delivery, LandRequest } from "../../domain/hand-off/request.ts";
import type { ItemId } from "../../domain/ids.ts";
import type {} from "../../domain/land/progress.ts";
import { checkStack, refuseRedBase, setAside } from "./check.ts";
import { announceLanded, openStackPull } from "./finish.ts";
import { offerStack } from "./offer.ts";
import { makeLandPlan } from "./plan.ts";
import { readStackPush, refuseBusyOrigin } from "./push.ts";
import { buildStack } from "./stack.ts";

/** The activities that a land's request authorises. Where one is given items, it heeds only those that the request names. */
export const landActivities = {
  planLand,
  stackItems,
  checkStack,
  setAside,
  refuseRedBase,
  offerStack,
  readStackPush,
  refuseBusyOrigin,
  announceLanded,
  openStackPull,
};

async function planLand(request: LandRequest): Promise<{ items: ItemId[]; delivery: Delivery }> {
  const plan = await makeLandPlan(await openCheckout(request.checkout), request);
  const earlier = await landFiles.read(request.id, "plan");
  if (earlier && earlier.base !== plan.base)
    await journal(request.id, `${plan.defaultBranch} has moved on origin, so the work is stacked and checked again.`);
  await landFiles.write(request.id, "plan", plan);
  return { items: plan.admitted.map(({ item }) => item), delivery: request.delivery };
}

async function stackItems({ id, checkout, squash }: LandRequest, items: readonly ItemId[]): Promise<ItemId[]> {
  const { layers } = await buildStack(checkout, await landFiles.require(id, "plan"), items, squash);
  return layers.map(({ item }) => item);
}
