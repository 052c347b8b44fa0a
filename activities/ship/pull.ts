import { loadEmbargo } from "../../adapters/embargo/store.ts";
import { post } from "../../adapters/forges/post.ts";
import { openForge } from "../../adapters/forges/registry.ts";
import { openCheckout } from "../../adapters/git/checkout.ts";
import { peekOrigin } from "../../adapters/git/fetch.ts";
import { readStoredReason } from "../../adapters/home/request-files.ts";
import { readReviews, shipFiles } from "../../adapters/home/ships.ts";
import { readProjectAt } from "../../adapters/project/project.ts";
import { maskText } from "../../adapters/scan/text.ts";
import type { ShipRequest } from "../../domain/hand-off/request.ts";
import { reasonFor, refusal } from "../../domain/refusal.ts";
import { describeReview, type ShippedPull } from "../../domain/ship/progress.ts";
import { newHeadComment, pullBody, pullTitle, stopComment, worded } from "../../domain/ship/pull-text.ts";
import { publicEvidence } from "../evidence/words.ts";
import { readConventions } from "./conventions.ts";

/** Opens a draft, unless the branch has an open pull request. That one is told of a head that it does not name. */
export async function openPull(request: ShipRequest): Promise<ShippedPull> {
  const { id, item, head, branch, wording } = request;
  await shipFiles.require(id, "clock");
  const plan = await shipFiles.require(id, "plan");
  const checkout = await openCheckout(request.checkout);
  const forge = await openForge(checkout);
  const embargo = await loadEmbargo(checkout.root, plan.base);
  const { gates } = (await readProjectAt(checkout.root, request.gatesAt)).config;
  const evidence = await publicEvidence(checkout, item, [head, request.landing], embargo);
  const facts = { item, head, gates, evidence, report: request.report && (await maskText(request.report, embargo)) };
  const ours = { title: pullTitle(item, await maskText(plan.title, embargo)), body: pullBody(facts) };
  const text = worded(ours, [item], await readConventions(checkout, plan.base, head, embargo), wording);
  const open = wording && (await forge.findOpenPull(branch));
  if (open && wording.title)
    await post(checkout, { operation: "pr-title", target: open.number, title: text.title }, "unattended");
  if (open && wording.body)
    await post(checkout, { operation: "pr-body", target: open.number, body: text.body }, "unattended");
  const draft = { operation: "pr-create", ...text, head: branch, base: plan.defaultBranch, draft: true } as const;
  const { number } = await post(checkout, draft, "unattended");
  if (!(await forge.readDescription(number)).includes(head))
    await post(checkout, { operation: "pr-comment", target: number, body: newHeadComment(facts) }, "unattended");
  // For a while after a push, the forge still names the old head.
  const pull = { ...(await forge.readPull(number)), head };
  await shipFiles.write(id, "pull", pull);
  return { number, url: pull.url, isDraft: pull.isDraft };
}

export async function markPullReady(request: ShipRequest): Promise<ShippedPull> {
  const { id, item, head, branch } = request;
  const { number, url } = await shipFiles.require(id, "pull");
  const isBlocked = (await readReviews(id)).some(({ result }) => result === "blocking");
  if (request.staysDraft || isBlocked) throw refusal("not-authorised", {});
  const checkout = await openCheckout(request.checkout);
  const forge = await openForge(checkout);
  const pull = await forge.findOpenPull(branch);
  if (pull?.number !== number) throw refusal("pull-closed", { item, number });
  if ((await peekOrigin(checkout)).branches.get(branch) !== head) throw refusal("pull-moved", { item, branch });
  await forge.markReady(pull);
  return { number, url, isDraft: false };
}

/** Leaves one comment on the pull request, if this ship pushed to one. `code` only chooses among texts from the home. */
export async function explainStop(request: ShipRequest, code: string): Promise<void> {
  if (!(await shipFiles.read(request.id, "clock"))) return;
  const checkout = await openCheckout(request.checkout);
  const pull = await (await openForge(checkout)).findOpenPull(request.branch);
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
  const kept = await readStoredReason(id, code);
  const { message } = kept ?? reasonFor(code === "ship-cancelled" ? code : "ship-gave-up", { item });
  return message.replace(/\n.*/s, "");
}
