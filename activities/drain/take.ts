import { isSetUpFault } from "../../domain/drain/outcomes.ts";
import type { Taking } from "../../domain/drain/progress.ts";
import type { DrainRequest, SendRequest } from "../../domain/hand-off/request.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { asRefusal, isRefusal, refusal } from "../../domain/refusal.ts";
import { LONGEST_LEASE_MS } from "../../domain/reservation.ts";
import { openCheckout } from "../git/checkout.ts";
import { fetchOrigin, type Origin } from "../git/fetch.ts";
import { requireNoWorkWaiting, requireSendable } from "../hand-off/sendable.ts";
import { recordRequest, requestPath } from "../home/requests.ts";
import { claim, release } from "../reservations/reservations.ts";
import { type Acquaintance, drainHold } from "./holds.ts";
import { judge } from "./judge.ts";
import { planDrain } from "./plan.ts";
import { rememberClaim } from "./records.ts";

/** Decides on one issue, as it and the rule stand now. Only a fault of the machine throws: a bad issue never stops the rest. */
export async function take(request: DrainRequest, item: ItemId, acquaintance: Acquaintance): Promise<Taking> {
  try {
    return await reserveAndJudge(request, item, acquaintance);
  } catch (error) {
    if (!isRefusal(error) || isSetUpFault(error.reason)) throw error;
    return { is: "passed-over", item, why: error.reason.message };
  }
}

async function reserveAndJudge(
  { id, checkout: root, connector }: DrainRequest,
  item: ItemId,
  acquaintance: Acquaintance,
): Promise<Taking> {
  const checkout = await openCheckout(root);
  const judged = await fetchOrigin(checkout);
  const {
    dispositions: [now],
    pinned,
  } = await planDrain(checkout, judged, item);
  if (now?.outcome !== "eligible") return { is: "passed-over", item, why: now?.reason ?? "It is no longer open." };
  // A maintainer's label and remedy are the confirmation that an outsider's issue needs.
  const draft = {
    kind: "send",
    item,
    connector,
    allowToolingChanges: false,
    drain: id,
    confirmedText: pinned.get(item),
  } as const;
  const sendable = await requireSendable(checkout, draft);
  if (sendable.origin.base !== judged.base) {
    const [again] = (await planDrain(checkout, sendable.origin, item)).dispositions;
    if (again?.outcome !== "eligible") return { is: "passed-over", item, why: "Its record changed just then." };
  }
  const { footprint, record } = sendable.item;
  const require = async (origin: Origin): Promise<void> => {
    await requireNoWorkWaiting(root, origin, item);
    const why = await drainHold(root, origin, sendable.item, acquaintance);
    if (why) throw refusal("drain-holds-back", { why });
  };
  const remember = (commit: CommitId): Promise<void> => rememberClaim(id, item, commit);
  await claim(checkout, { item, footprint, leaseMs: LONGEST_LEASE_MS, require, remember });

  const judgement = await judge(id, checkout, sendable).catch((error: unknown) => {
    if (isSetUpFault(asRefusal(error).reason)) throw error;
    return undefined;
  });
  if (judgement === "take")
    return {
      is: "sent",
      item,
      request: (await recordRequest<SendRequest>(checkout, { ...draft, judgedRecord: record })).id,
    };
  await release(checkout, { item, record, handBack: judgement });
  if (judgement)
    return {
      is: "handed-back",
      item,
      why: `The judge found it ${judgement}, so drains leave it until its record changes.`,
    };
  return {
    is: "judge-failed",
    item,
    why: `The judge failed, or gave no valid answer. Its output is in ${requestPath(id, "judge")}`,
  };
}
