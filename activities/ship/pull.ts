import type { ShipRequest } from "../../domain/hand-off/request.ts";
import { reasonFor, refusal } from "../../domain/refusal.ts";
import type { ShippedPull } from "../../domain/ship/progress.ts";
import { newHeadComment, pullBody, pullTitle, stopComment } from "../../domain/ship/pull-text.ts";
import { describeReview } from "../../domain/ship/words.ts";
import { loadEmbargo } from "../embargo/store.ts";
import { openForge } from "../forge/client.ts";
import { findOpenPull, markReady, readDescription, readPull } from "../forge/pulls.ts";
import { openCheckout } from "../git/checkout.ts";
import { peekOrigin } from "../git/fetch.ts";
import { readKeptReason } from "../home/requests.ts";
import { post } from "../post/post.ts";
import { readProjectAt } from "../project/project.ts";
import { maskText } from "../scan/text.ts";
import { readReviews, readStep, requireStep, writeStep } from "./records.ts";

/** Opens a draft, unless the branch has an open pull request. That one is told of a head that it does not name. */
export async function openPull(request: ShipRequest): Promise<ShippedPull> {
  const { id, item, head, branch } = request;
  await requireStep(id, "clock");
  const plan = await requireStep(id, "plan");
  const checkout = await openCheckout(request.checkout);
  const forge = await openForge(checkout);
  const embargo = await loadEmbargo(checkout.root, plan.base);
  const { gates } = (await readProjectAt(checkout.root, request.gatesAt)).config;
  const facts = { item, head, gates, report: request.report && (await maskText(request.report, embargo)) };
  const text = { title: pullTitle(item, await maskText(plan.title, embargo)), body: pullBody(facts) };
  const draft = { operation: "pr-create", ...text, head: branch, base: plan.defaultBranch, draft: true } as const;
  const { number } = await post(checkout, draft, "unattended");
  if (!(await readDescription(forge, number)).includes(head))
    await post(checkout, { operation: "pr-comment", target: number, body: newHeadComment(facts) }, "unattended");
  // For a while after a push, the forge still names the old head.
  const pull = { ...(await readPull(forge, number)), head };
  await writeStep(id, "pull", pull);
  return { number, url: pull.url, isDraft: pull.isDraft };
}

export async function markPullReady(request: ShipRequest): Promise<ShippedPull> {
  const { id, item, head, branch } = request;
  const { number, url } = await requireStep(id, "pull");
  const isBlocked = (await readReviews(id)).some(({ result }) => result === "blocking");
  if (request.staysDraft || isBlocked) throw refusal("not-authorised", {});
  const checkout = await openCheckout(request.checkout);
  const forge = await openForge(checkout);
  const pull = await findOpenPull(forge, branch);
  if (pull?.number !== number) throw refusal("pull-closed", { item, number });
  if ((await peekOrigin(checkout)).branches.get(branch) !== head) throw refusal("pull-moved", { item, branch });
  await markReady(forge, pull);
  return { number, url, isDraft: false };
}

/** Leaves one comment on the pull request, if this ship pushed to one. `code` only chooses among texts from the home. */
export async function explainStop(request: ShipRequest, code: string): Promise<void> {
  if (!(await readStep(request.id, "clock"))) return;
  const checkout = await openCheckout(request.checkout);
  const pull = await findOpenPull(await openForge(checkout), request.branch);
  if (!pull) return;
  const body = stopComment(request.head, await maskText(await whyStopped(request, code)));
  await post(checkout, { operation: "pr-comment", target: pull.number, body }, "unattended");
}

/** Neither a refusal's detail nor a local reviewer's findings: both are for the person alone. */
async function whyStopped({ id, item }: ShipRequest, code: string): Promise<string> {
  if (code === "review-blocks") {
    const reviews = (await readReviews(id)).map((review) => `- ${describeReview(review)}`);
    return `A review has blocking findings.\n\n${reviews.join("\n")}`;
  }
  const kept = await readKeptReason(id, code);
  const { message } = kept ?? reasonFor(code === "ship-cancelled" ? code : "ship-gave-up", { item });
  return message.replace(/\n.*/s, "");
}
