import { branchToPush } from "../../activities/collect/pushed-landing.ts";
import { type Forge, openForge } from "../../activities/forge/client.ts";
import { isPublicRepository } from "../../activities/forge/pulls.ts";
import type { Checkout } from "../../activities/git/checkout.ts";
import { resolveCommit } from "../../activities/git/history.ts";
import { requireShippable } from "../../activities/ship/check.ts";
import { readEarlyPush, rememberEarlyPush } from "../../activities/ship/early-push.ts";
import { signLanding } from "../../activities/ship/sign.ts";
import { landingBranch } from "../../domain/branches.ts";
import type { Config } from "../../domain/config.ts";
import type { Draft, ShipRequest } from "../../domain/hand-off/request.ts";
import type { ItemId } from "../../domain/ids.ts";
import { reasonFor, refusal } from "../../domain/refusal.ts";
import { awaitClosing } from "../hand-offs/open-run.ts";
import { readHandOff } from "../hand-offs/rows.ts";
import { confirm } from "../prompt.ts";

export interface ShipOptions {
  readonly draft?: true;
  readonly earlyPush?: boolean;
}

/** All that needs the person's terminal before the workflow starts. A refusal here starts and publishes nothing. */
export async function draftShip(checkout: Checkout, item: ItemId, options: ShipOptions): Promise<Draft<ShipRequest>> {
  const { root } = checkout;
  const forge = await openForge(checkout);
  await awaitClosing(checkout, item);
  const { row, run, remote } = await readHandOff(checkout, item);
  if (run?.isOpen) throw refusal("still-running", { item });
  if (row.state === "landed") throw refusal("already-landed", { item });
  const tip = await resolveCommit(root, `refs/heads/${landingBranch(item)}`);
  if (!tip) throw refusal("no-landing-branch", { item, branch: landingBranch(item) });
  const { origin, config } = await requireShippable(checkout, item, tip);
  const branch = await branchToPush(root, origin, item, tip);
  const pushesEarly = await mayPushEarly(root, forge, config, options.earlyPush);
  const head = await signLanding(root, item, tip, [origin.base, origin.branches.get(branch) ?? origin.base]);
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
  };
}

async function mayPushEarly(root: string, forge: Forge, config: Config, flag: boolean | undefined): Promise<boolean> {
  // Asked in any case: it shows a missing login before anything is pushed.
  const isPublic = await isPublicRepository(forge);
  const remembered = flag ?? (await readEarlyPush(root));
  if (remembered === undefined && (!isPublic || config.review.reviewers.length === 0)) return true;
  const answer =
    remembered ?? (await confirm(`${reasonFor("early-push-unanswered", {}).message} Push at once, from now on?`));
  if (answer === undefined) throw refusal("early-push-unanswered", {});
  await rememberEarlyPush(root, answer);
  return answer;
}
