import { landingBranch } from "../../domain/branches.ts";
import { shortId } from "../../domain/commit.ts";
import type { Config } from "../../domain/config.ts";
import type { ShipRequest } from "../../domain/hand-off/request.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { standingOf } from "../../domain/reservation.ts";
import { lookEveryMs, PUSH_DEADLINE_MS } from "../../domain/ship/pace.ts";
import { inWords } from "../../domain/text.ts";
import { hasReceipt } from "../gates/receipts.ts";
import { type Checkout, openCheckout } from "../git/checkout.ts";
import { fetchOrigin, type Origin } from "../git/fetch.ts";
import { journal } from "../home/requests.ts";
import { readOpenItem, type WorkItem } from "../items/work-item.ts";
import { readPublishedProject } from "../project/project.ts";
import { readHolder } from "../reservations/holder.ts";
import { requireAvailable } from "../reservations/reservations.ts";
import { readReservationTip } from "../reservations/tips.ts";
import { detectBots } from "../review/bots.ts";
import { writeStep } from "./records.ts";

export interface AwaitedBot {
  readonly name: string;
  readonly deadlineMs: number;
  readonly lookEveryMs: number;
}

export interface CheckedShip extends Pick<ShipRequest, "pushesEarly" | "staysDraft"> {
  readonly bots: readonly AwaitedBot[];
  readonly reviewers: readonly string[];
  readonly pushDeadlineMs: number;
}

/** Every rule for shipping a commit. It writes only remote-tracking refs. */
export async function requireShippable(
  checkout: Checkout,
  id: ItemId,
  head: CommitId,
): Promise<{ origin: Origin; config: Config; item: WorkItem }> {
  const { root } = checkout;
  if (!(await hasReceipt(root, head)))
    throw refusal("no-receipt", { item: id, branch: landingBranch(id), commit: shortId(head) });
  const origin = await fetchOrigin(checkout);
  const { config } = await readPublishedProject(root, origin);
  const item = await readOpenItem(checkout, origin, id);
  requireAvailable(standingOf(await readReservationTip(root, origin, id), await readHolder(root), new Date()), id);
  return { origin, config, item };
}

export async function checkShip(request: ShipRequest): Promise<CheckedShip> {
  const { id, head, pushesEarly, staysDraft } = request;
  const checkout = await openCheckout(request.checkout);
  const { origin, config, item } = await requireShippable(checkout, request.item, head);
  const { base, defaultBranch } = origin;
  const bots = await detectBots(checkout, head, config, base);
  const { title, record, footprint } = item;
  const reviewers = config.review.reviewers.map(({ name }) => name);
  await writeStep(id, "plan", { base, defaultBranch, title, record, footprint: [...footprint], reviewers, bots });
  for (const { name, signal, deadlineMs, turnOff } of bots) {
    const cap = `abcd waits for its review for at most ${inWords(deadlineMs)} from the push`;
    await journal(id, `${name} was detected by ${signal}, so ${cap}.\nTo turn it off: ${turnOff}`);
  }
  if (!pushesEarly && reviewers.length > 0)
    await journal(id, `The local reviewers run first. If you leave, run \`abcd ship ${item.id}\` to make the push.`);
  return {
    bots: bots.map(({ name, deadlineMs }) => ({ name, deadlineMs, lookEveryMs: lookEveryMs(deadlineMs) })),
    reviewers,
    pushDeadlineMs: PUSH_DEADLINE_MS,
    pushesEarly,
    staysDraft,
  };
}
