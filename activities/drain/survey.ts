import type { Checkout } from "../../adapters/git/checkout.ts";
import type { Origin } from "../../adapters/git/fetch.ts";
import { drainFiles } from "../../adapters/home/drains.ts";
import { recordRequest } from "../../adapters/home/requests.ts";
import type { DrainPlan } from "../../adapters/trackers/drain-plan.ts";
import { reservationBranch } from "../../domain/branches.ts";
import type { DrainRequest, DrainSettings } from "../../domain/hand-off/request.ts";
import type { RequestId } from "../../domain/ids.ts";

/** Records a drain that begins now, with the backlog as it stands. */
export async function recordDrain(
  checkout: Checkout,
  origin: Origin,
  { rule, dispositions, strays }: DrainPlan,
  { connector, max, forMs, budget, stack }: DrainSettings,
  schedule?: RequestId,
): Promise<DrainRequest> {
  const until = forMs === null ? null : new Date(Date.now() + forMs).toISOString();
  const request = await recordRequest<DrainRequest>(checkout, {
    kind: "drain",
    connector,
    max,
    until,
    budget,
    stack,
    schedule,
  });
  const tips = dispositions.flatMap(({ id }) => {
    const tip = origin.branches.get(reservationBranch(id));
    return tip ? [[id, tip] as const] : [];
  });
  await drainFiles.write(request.id, "survey", {
    loosened: rule.loosened,
    dispositions,
    reservations: Object.fromEntries(tips),
    strays: [...strays],
  });
  return request;
}
