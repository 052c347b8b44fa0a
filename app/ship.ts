import { requireShippable } from "../activities/ship/check.ts";
import { pushHead } from "../activities/ship/push.ts";
import type { Forge } from "../adapters/forges/forge.ts";
import { openForge } from "../adapters/forges/registry.ts";
import type { Checkout } from "../adapters/git/checkout.ts";
import { fetchOrigin } from "../adapters/git/fetch.ts";
import { resolveCommit } from "../adapters/git/history.ts";
import { nameLanding } from "../adapters/git/landing-names.ts";
import { readRequest, recordRequest } from "../adapters/home/requests.ts";
import { shipFiles, shipsOf } from "../adapters/home/ships.ts";
import { signLanding } from "../adapters/landing/local-branch.ts";
import { branchToPush } from "../adapters/landing/pushed-branch.ts";
import { readEarlyPush, rememberEarlyPush } from "../adapters/working-copy/settings.ts";
import { landingBranch, landingNameOn } from "../domain/branches.ts";
import type { Config } from "../domain/config.ts";
import type { Draft, ShipRequest } from "../domain/hand-off/request.ts";
import type { ItemId, RequestId } from "../domain/ids.ts";
import { reasonFor, refusal } from "../domain/refusal.ts";
import { describeReview, type ReviewStatus, SHIP_MEANING, type ShipRun } from "../domain/ship/progress.ts";
import { formatDuration } from "../domain/text.ts";
import { locateItem } from "./checkout.ts";
import { type ConventionOptions, checkedWording, requireFreeBranch, wantsSignoff } from "./conventions.ts";
import { awaitClosing, type Narration, narrator } from "./follow.ts";
import { readHandOff } from "./rows/hand-offs.ts";
import { detailedShip, newestShip, type Ship } from "./rows/ships.ts";
import { onTemporal, pollTemporal } from "./temporal.ts";
import { confirm, ui } from "./ui.ts";

export interface ShipOptions extends ConventionOptions {
  readonly draft?: true;
  readonly earlyPush?: boolean;
}

/** Ships the item, or follows the ship that is under way, to its end. */
export async function shipItem(typed: string, options: ShipOptions): Promise<Ship> {
  const { checkout, item } = await locateItem(typed);
  let request: ShipRequest | undefined;
  if (!(await newestShip(checkout, item))?.isOpen) {
    const recorded = await recordRequest<ShipRequest>(checkout, await draftShip(checkout, item, options));
    const isStarted = await onTemporal(checkout, (temporal) => temporal.startShip(recorded), [recorded.id]);
    request = isStarted ? recorded : undefined;
  }
  if (!request) ui.note(`${item} is being shipped already, with the flags that it was given then. This follows it.`);
  return detailedShip(await followShip(checkout, item, { request: request?.id, pushes: true }));
}

/** All that needs the person's terminal before the workflow starts. A refusal here starts and publishes nothing. */
async function draftShip(checkout: Checkout, item: ItemId, options: ShipOptions): Promise<Draft<ShipRequest>> {
  const { root } = checkout;
  const forge = await openForge(checkout);
  await awaitClosing(checkout, item);
  const { row, run, remote } = await readHandOff(checkout, item);
  if (run?.isOpen) throw refusal("still-running", { item });
  if (row.state === "landed") throw refusal("already-landed", { item });
  if (row.state === "dropped") throw refusal("work-dropped", { item });
  const tip = await resolveCommit(root, `refs/heads/${landingBranch(item)}`);
  if (!tip) throw refusal("no-landing-branch", { item, branch: landingBranch(item) });
  const wording = (await checkedWording(checkout, options)) ?? (await unusedWording(checkout, item));
  let { origin, config } = await requireShippable(checkout, item, tip);
  if (options.branch !== undefined && options.branch !== landingNameOn(origin, item)) {
    // The person may have pushed this very work there by hand.
    await requireFreeBranch(checkout, options.branch, (theirs) => theirs === tip);
    await nameLanding(checkout, item, options.branch);
    origin = await fetchOrigin(checkout);
  }
  const branch = await branchToPush(root, origin, item, tip);
  const pushesEarly = await mayPushEarly(root, forge, config, options.earlyPush);
  const head = await signLanding(
    root,
    item,
    tip,
    [origin.base, origin.branches.get(branch) ?? origin.base],
    await wantsSignoff(checkout, options),
  );
  // After a later attempt has failed, the row and the newest report are of other work than the landing branch's.
  const landing = row.landing?.branch === landingBranch(item) ? row.landing.commit : null;
  return {
    kind: "ship",
    item,
    head,
    branch,
    landing,
    report: (landing && remote?.found?.report?.body) ?? null,
    gatesAt: origin.base,
    staysDraft: options.draft === true,
    pushesEarly,
    wording,
  };
}

/** The words given to a ship that ended before its pull request. */
async function unusedWording({ originKey }: Checkout, item: ItemId): Promise<ShipRequest["wording"]> {
  const last = (await shipsOf(originKey, item)).at(-1);
  return last && !(await shipFiles.read(last.id, "pull")) ? last.wording : undefined;
}

async function mayPushEarly(root: string, forge: Forge, config: Config, flag: boolean | undefined): Promise<boolean> {
  // Asked in any case: it shows a missing login before anything is pushed.
  const isPublic = await forge.isPublic();
  const remembered = flag ?? (await readEarlyPush(root));
  if (remembered === undefined && (!isPublic || config.review.reviewers.length === 0)) return true;
  const answer =
    remembered ?? (await confirm(`${reasonFor("early-push-unanswered", {}).message} Push at once, from now on?`));
  if (answer === undefined) throw refusal("early-push-unanswered", {});
  await rememberEarlyPush(root, answer);
  return answer;
}

interface FollowShipOptions {
  /** The request that this verb made, whose activities get this shell's environment. */
  readonly request?: RequestId;
  /** Makes the push when the workflow asks for it. */
  readonly pushes?: true;
}

/** Watches this home's ship of the item to its end, saying what happens. */
export async function followShip(
  checkout: Checkout,
  item: ItemId,
  following: FollowShipOptions = {},
): Promise<ShipRun> {
  const requests = following.request ? [following.request] : [];
  const narrate = narrator();
  const watchUntil = (isDue: (run: ShipRun) => boolean): Promise<ShipRun> =>
    pollTemporal(checkout, requests, async (temporal) => {
      const run = await temporal.readOwnShip(item);
      if (!run) throw refusal("not-running", { item });
      if (following.pushes) await narrate(narrationOf(run));
      return !run.isOpen || isDue(run) ? run : undefined;
    });

  const run = await watchUntil(({ progress }) => following.pushes === true && progress.state === "pushing");
  if (!run.isOpen) return run;
  const request = await readRequest(run.progress.request);
  if (request?.kind !== "ship" || request.item !== item) throw refusal("not-authorised", {});
  ui.note(`Pushing ${request.branch}.`);
  const hookSaid = await pushHead(request);
  if (hookSaid) ui.note(hookSaid);
  await onTemporal(checkout, (temporal) => temporal.hintPushed(item), requests);
  return watchUntil(() => false);
}

function narrationOf({ progress: { request, item, state, pull, reviews, reason }, isOpen }: ShipRun): Narration {
  const advice = pull ? [`${pull.url} is open. Ctrl-C stops the watching, not the ship.`] : [];
  const awaited = reviews.filter(({ result }) => result === "waiting").map(withTimeLeft);
  return {
    request,
    lines: isOpen ? [...advice, ...reviews.map(describeReview)] : [],
    stall: isOpen && reason?.code === "step-failing" ? reason.message : undefined,
    status: `${item}: ${awaited.length > 0 ? `waiting for ${awaited.join(", ")}` : SHIP_MEANING[state]}`,
  };
}

function withTimeLeft({ name, deadline }: ReviewStatus): string {
  return deadline ? `${name} (${formatDuration(Math.max(1000, Date.parse(deadline) - Date.now()))} left)` : name;
}
