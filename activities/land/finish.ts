import { loadEmbargo } from "../../adapters/embargo/store.ts";
import type { Posted } from "../../adapters/forges/forge.ts";
import { post } from "../../adapters/forges/post.ts";
import { openCheckout } from "../../adapters/git/checkout.ts";
import { fetchOrigin } from "../../adapters/git/fetch.ts";
import { landFiles } from "../../adapters/home/lands.ts";
import { updateWorkRecords } from "../../adapters/landing/work-records.ts";
import { readLanded } from "../../adapters/origin/landed.ts";
import { readWorkBranches } from "../../adapters/origin/reports.ts";
import { recordEnding } from "../../adapters/origin/reservations.ts";
import { readProjectAt } from "../../adapters/project/project.ts";
import { maskText } from "../../adapters/scan/text.ts";
import { standsForNoReport } from "../../domain/found-report.ts";
import type { LandRequest } from "../../domain/hand-off/request.ts";
import { ifRefused, refusal } from "../../domain/refusal.ts";
import { stackPullText, worded } from "../../domain/ship/pull-text.ts";
import { publicEvidence } from "../evidence/words.ts";
import { readConventions } from "../ship/conventions.ts";

/** Tells other machines of work that they would not recognise on the default branch, such as what the person has rewritten. */
export async function announceLanded(request: LandRequest): Promise<void> {
  const { layers } = await landFiles.require(request.id, "push");
  const checkout = await openCheckout(request.checkout);
  const origin = await fetchOrigin(checkout);
  const branches = await readWorkBranches(
    checkout.root,
    origin,
    layers.map(({ item }) => item),
  );
  const recognised = await readLanded(checkout.root, origin, branches);
  for (const { item, base, commit } of layers.filter((layer) => !recognised.has(layer.item))) {
    const report = request.items.find((each) => each.item === item)?.report;
    if (
      report &&
      branches.some((branch) => branch.item === item && (branch.found?.id === report || standsForNoReport(report)))
    )
      await recordEnding(checkout, item, { is: "landed", report, base, commit }).catch(
        ifRefused("item-held", "held-by-other-copy"),
      );
  }
}

export async function openStackPull(request: LandRequest): Promise<Posted> {
  const { id } = request;
  const { head, layers, outcome } = await landFiles.require(id, "push");
  const [{ base, defaultBranch }, { branch }] = await Promise.all([
    landFiles.require(id, "plan"),
    landFiles.require(id, "offer"),
  ]);
  if (request.delivery !== "pull-request" || !branch || !outcome || outcome.refused)
    throw refusal("not-authorised", {});
  const checkout = await openCheckout(request.checkout);
  const embargo = await loadEmbargo(checkout.root, base);
  const stacked = request.items.filter(({ item }) => layers.some((layer) => layer.item === item));

  const items = [];
  for (const { item, tip, title, summary } of stacked)
    items.push({
      item,
      title: title && (await maskText(title, embargo)),
      summary: summary && (await maskText(summary, embargo)),
      evidence: await publicEvidence(checkout, item, [tip], embargo),
    });
  const ours = stackPullText(items, { head, gates: (await readProjectAt(checkout.root, base)).config.gates });
  const conventions = await readConventions(checkout, base, head, embargo);
  const text = worded(
    ours,
    stacked.map(({ item }) => item),
    conventions,
    request.wording,
  );
  const { number, url } = await post(
    checkout,
    { operation: "pr-create", ...text, head: branch, base: defaultBranch, draft: false },
    "unattended",
  );
  await updateWorkRecords(checkout, stacked, (_, { tip }) => ({ pull: { tip, branch, url } }));
  return { number, url };
}
