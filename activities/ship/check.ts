import { loadEmbargo } from "../../adapters/embargo/store.ts";
import { openForge } from "../../adapters/forges/registry.ts";
import { gatesPassed } from "../../adapters/gates/receipts.ts";
import { type Checkout, openCheckout } from "../../adapters/git/checkout.ts";
import { readCommits } from "../../adapters/git/commits.ts";
import { fetchOrigin, type Origin } from "../../adapters/git/fetch.ts";
import { journal } from "../../adapters/home/request-files.ts";
import { shipFiles } from "../../adapters/home/ships.ts";
import { readHolder } from "../../adapters/home/working-copies.ts";
import { readChain } from "../../adapters/landing/chains.ts";
import { hasDroppedCommits } from "../../adapters/landing/dropped-commits.ts";
import { readReservationTip } from "../../adapters/origin/reservation-tips.ts";
import { requireAvailable } from "../../adapters/origin/reservations.ts";
import { readPublishedProject } from "../../adapters/project/project.ts";
import { scanCommits } from "../../adapters/scan/commits.ts";
import type { WorkItem } from "../../adapters/trackers/tracker.ts";
import { landingBranch, pushedLanding } from "../../domain/branches.ts";
import { type Commit, otherIssuesClosedBy, shortId } from "../../domain/commit.ts";
import type { Config } from "../../domain/config.ts";
import { noteOnClosedIssues } from "../../domain/hand-off/notes.ts";
import type { ShipRequest } from "../../domain/hand-off/request.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { gatesNotRun } from "../../domain/receipt.ts";
import { Refusal, refusal } from "../../domain/refusal.ts";
import { reservationStateOf } from "../../domain/reservation.ts";
import { describeFindings, isHigh } from "../../domain/scan/finding.ts";
import { lookEveryMs, PUSH_DEADLINE_MS } from "../../domain/ship/progress.ts";
import { formatDuration, listSome } from "../../domain/text.ts";
import { readItemWithWork } from "../hand-off/item.ts";
import { detectBots } from "./bots.ts";

export interface AwaitedBot {
  readonly name: string;
  readonly deadlineMs: number;
  readonly lookEveryMs: number;
}

interface CheckedShip extends Pick<ShipRequest, "pushesEarly" | "staysDraft"> {
  readonly bots: readonly AwaitedBot[];
  readonly reviewers: readonly string[];
  readonly pushDeadlineMs: number;
}

/** Every rule for shipping a commit. It writes only remote-tracking refs. */
export async function requireShippable(
  checkout: Checkout,
  id: ItemId,
  head: CommitId,
): Promise<{ origin: Origin; config: Config; item: WorkItem; commits: Commit[] }> {
  const { root } = checkout;
  const origin = await fetchOrigin(checkout);
  const { config } = await readPublishedProject(root, origin);
  const named = { item: id, branch: landingBranch(id), commit: shortId(head) };
  const passed = await gatesPassed(root, head, origin.base);
  const notRun = gatesNotRun(passed ?? [], config);
  if (!passed || notRun.length > 0)
    throw refusal(
      "no-receipt",
      named,
      passed && `These gates are new or changed since it passed: ${listSome(notRun)}.`,
    );
  if (await hasDroppedCommits(checkout, id, head, origin)) throw refusal("base-dropped", named);
  const chain = await readChain(checkout, origin, id, head);
  if (chain?.reason) throw new Refusal(chain.reason);
  const item = await readItemWithWork(checkout, origin, id);
  requireAvailable(
    reservationStateOf(await readReservationTip(root, origin, id), await readHolder(root), new Date()),
    id,
  );
  const commits = await readCommits(root, [head, "--not", origin.base]);
  // What the pushed landing branch has is public already.
  const pushed = pushedLanding(origin, id)?.tip;
  const unpushed = pushed ? await readCommits(root, [head, "--not", origin.base, pushed]) : commits;
  const scanning = { tip: head, allow: config.scan.allow, embargo: await loadEmbargo(root, origin.base) };
  const high = (await scanCommits(root, unpushed, scanning)).filter(isHigh);
  if (high.length > 0) throw refusal("push-findings", { findings: describeFindings(high) });
  return { origin, config, item, commits };
}

export async function checkShip(request: ShipRequest): Promise<CheckedShip> {
  const { id, head, pushesEarly, staysDraft } = request;
  const checkout = await openCheckout(request.checkout);
  const { origin, config, item, commits } = await requireShippable(checkout, request.item, head);
  const closed = otherIssuesClosedBy(
    commits.map(({ message }) => message),
    item.id,
  );
  if (closed.length > 0) await journal(id, noteOnClosedIssues(closed));
  const { base, defaultBranch } = origin;
  const forge = await openForge(checkout);
  const pull = await forge.findOpenPull(request.branch);
  const detected = await detectBots(checkout, head, config, base, pull ? "push" : "open");
  const bots = forge.bots ? detected : [];
  for (const { name } of forge.bots ? [] : detected)
    await journal(id, `On ${forge.kind.title}, abcd cannot read ${name}'s review, so it does not wait for it.`);
  const { title, record, footprint } = item;
  const reviewers = config.review.reviewers.map(({ name }) => name);
  await shipFiles.write(id, "plan", { base, defaultBranch, title, record, footprint: [...footprint], reviewers, bots });
  for (const { name, signal, deadlineMs, turnOff } of bots) {
    const cap = `abcd waits for its review for at most ${formatDuration(deadlineMs)} from the push`;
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
