import { runPreflight } from "../../adapters/gates/preflight.ts";
import { claimReceipt } from "../../adapters/gates/receipts.ts";
import { openCheckout } from "../../adapters/git/checkout.ts";
import { treeOf } from "../../adapters/git/history.ts";
import { clonesFolder } from "../../adapters/home/home.ts";
import type { LandPlan } from "../../adapters/home/lands.ts";
import { landFiles, landFolders } from "../../adapters/home/lands.ts";
import { journal } from "../../adapters/home/request-files.ts";
import { updateWorkRecord } from "../../adapters/landing/work-records.ts";
import { readProjectAt } from "../../adapters/project/project.ts";
import { removeFolder } from "../../adapters/system/files.ts";
import type { LandRequest } from "../../domain/hand-off/request.ts";
import type { ItemId } from "../../domain/ids.ts";
import { commandFor } from "../../domain/land/progress.ts";
import type { GateAnswer, HowToCheck } from "../../domain/land/sift.ts";
import { fullReason, isRefusal, reasonFor, refusal } from "../../domain/refusal.ts";
import { indented, listSome } from "../../domain/text.ts";
import { buildStack } from "./stack.ts";

/** Runs the gates on the stack of these items, unless the answer for its tree is known. */
export async function checkStack(
  request: LandRequest,
  items: readonly ItemId[],
  { twice, afresh }: HowToCheck,
): Promise<GateAnswer> {
  const { id, squash } = request;
  const plan = await landFiles.require(id, "plan");
  const checkout = await openCheckout(request.checkout);
  const { root } = checkout;
  const { head, layers, refused } = await buildStack(root, plan, items, squash);
  // A search can ask for items that only go together with others. That says nothing against them.
  if (refused.length > 0) return { hasPassed: true, wasRun: false };

  const { config } = await readProjectAt(root, plan.base);
  const tree = await treeOf(root, head);
  const gates = (await landFiles.read(id, "gates")) ?? { runs: 0, failures: {}, notes: [] };
  if (!afresh && (await claimReceipt(checkout, head, plan.base, config))) return { hasPassed: true, wasRun: false };
  if (!afresh && gates.failures[tree]) return { hasPassed: false, wasRun: false };

  const countRun = (): Promise<void> => landFiles.write(id, "gates", Object.assign(gates, { runs: gates.runs + 1 }));
  await countRun();
  const what = layers.length === 0 ? `${plan.defaultBranch} alone` : listSome(layers.map(({ item }) => item));
  await journal(id, `Checking ${what}.`);
  const clones = await clonesFolder(root, plan.base);
  const { clone, logs } = landFolders(clones, id, gates.runs);
  let mayRunAgain = twice === true;
  async function whenFailed(): Promise<"run-again" | "give-up"> {
    if (!mayRunAgain) return "give-up";
    mayRunAgain = false;
    await countRun();
    return "run-again";
  }

  const say = (text: string): Promise<void> => journal(id, indented(text));
  const preflight = {
    checkout,
    config,
    commit: head,
    base: plan.base,
    clone,
    isCloneFresh: false,
    clones,
    logs,
    next: "",
    say,
    whenFailed,
  };
  try {
    const { notes } = await runPreflight(preflight);
    await landFiles.write(id, "gates", { ...gates, notes: [...new Set([...gates.notes, ...notes])] });
    return { hasPassed: true, wasRun: true };
  } catch (error) {
    if (!isRefusal(error, "gate-failed", "submodule-unavailable")) throw error;
    await say(error.reason.message.replace(/ Its log is .*/, ""));
    await landFiles.write(id, "gates", {
      ...gates,
      failures: { ...gates.failures, [tree]: fullReason(error).message },
    });
    return { hasPassed: false, wasRun: true };
  } finally {
    await removeFolder(clone);
  }
}

/** What the gates said of the stack of these items. Refuses one that has not failed here. */
async function failureOf(
  { id, checkout, squash }: LandRequest,
  plan: LandPlan,
  items: readonly ItemId[],
): Promise<string> {
  const { head } = await buildStack(checkout, plan, items, squash);
  const failure = (await landFiles.require(id, "gates")).failures[await treeOf(checkout, head)];
  if (!failure) throw refusal("not-authorised", {});
  return failure;
}

export async function setAside(request: LandRequest, item: ItemId, partners: readonly ItemId[]): Promise<void> {
  const plan = await landFiles.require(request.id, "plan");
  if (plan.setAside.some((verdict) => verdict.item === item)) return;
  const checkout = await openCheckout(request.checkout);
  const [culprit, others] = [
    plan.admitted.find((each) => each.item === item),
    plan.admitted.filter((each) => partners.includes(each.item)),
  ];
  if (!culprit) throw refusal("not-authorised", {});
  const names = others.map((each) => each.item);
  const where = names.length > 0 ? `together with ${listSome(names)}` : `on today's ${plan.defaultBranch}`;
  const reason = reasonFor("breaks-gates", { item, where, failure: await failureOf(request, plan, [...names, item]) });

  const trees = [await treeOf(checkout.root, plan.base)];
  const breaks = { tip: culprit.tip, with: others.map((each) => ({ item: each.item, tip: each.tip })), trees, reason };
  await updateWorkRecord(checkout, item, () => ({ breaks }));
  await landFiles.write(request.id, "plan", {
    ...plan,
    setAside: [...plan.setAside, { item, outcome: "breaks-gates", with: names, reason }],
  });
  await journal(request.id, `${item} breaks the gates ${where}, and is set aside.`);
}

/** Refuses, with the gate's words kept out of Temporal. */
export async function refuseRedBase(request: LandRequest): Promise<void> {
  const plan = await landFiles.require(request.id, "plan");
  const [failure = "", ...log] = (await failureOf(request, plan, [])).split("\n");
  throw refusal("land-base-red", { base: plan.defaultBranch, failure, command: commandFor(request) }, log.join("\n"));
}
