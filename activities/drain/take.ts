import { isSetUpFault } from "../../domain/drain/outcomes.ts";
import { waitFor } from "../../domain/drain/overlap.ts";
import type { Taking } from "../../domain/drain/progress.ts";
import type { DrainRequest, SendRequest } from "../../domain/hand-off/request.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { isRefusal, isTransient, type Refusal } from "../../domain/refusal.ts";
import { LONGEST_LEASE_MS } from "../../domain/reservation.ts";
import { openCheckout } from "../git/checkout.ts";
import { fetchOrigin, type Origin } from "../git/fetch.ts";
import { requireNoWorkWaiting, requireSendable } from "../hand-off/sendable.ts";
import { recordRequest, requestPath } from "../home/requests.ts";
import { claim, release } from "../reservations/reservations.ts";
import { type Acquaintance, drainHold, readLiveWork } from "./holds.ts";
import { judge } from "./judge.ts";
import { planDrain } from "./plan.ts";
import { rememberClaim } from "./records.ts";

/** Ends a claim from inside its conditions, with what becomes of the issue instead. */
class HeldBack extends Error {
  readonly taking: Taking;

  constructor(taking: Taking) {
    super(taking.is);
    this.taking = taking;
  }
}

/** Decides on one issue, as it and the rule stand now. It throws for the set-up's fault, and for one that may pass. */
export async function take(request: DrainRequest, item: ItemId, acquaintance: Acquaintance): Promise<Taking> {
  try {
    return await reserveAndJudge(request, item, acquaintance);
  } catch (error) {
    if (error instanceof HeldBack) return error.taking;
    if (!isVerdict(error)) throw error;
    return { is: "passed-over", item, why: error.reason.message };
  }
}

/** A refusal of this one issue, which another try would only repeat. */
function isVerdict(error: unknown): error is Refusal {
  return isRefusal(error) && !isSetUpFault(error.reason) && !isTransient(error.reason);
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
    confirmedText: pinned.get(item)?.blob,
  } as const;
  const sendable = await requireSendable(checkout, draft);
  if (sendable.origin.base !== judged.base) {
    const [again] = (await planDrain(checkout, sendable.origin, item)).dispositions;
    if (again?.outcome !== "eligible") return { is: "passed-over", item, why: "Its record changed just then." };
  }
  const { footprint, record } = sendable.item;
  const require = async (origin: Origin): Promise<void> => {
    await requireNoWorkWaiting(root, origin, item);
    const live = await readLiveWork(root, origin);
    const hold = await drainHold(root, origin, sendable.item, live, acquaintance);
    if (hold) throw new HeldBack({ is: "passed-over", item, why: hold.why });
    const waiting = waitFor(item, footprint, live, new Date());
    if (waiting) throw new HeldBack(waiting);
  };
  const remember = (commit: CommitId): Promise<void> => rememberClaim(id, item, commit);
  await claim(checkout, { item, footprint, leaseMs: LONGEST_LEASE_MS, require, remember });

  const judgement = await judge(id, checkout, sendable).catch((error: unknown) => {
    if (!isVerdict(error)) throw error;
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
