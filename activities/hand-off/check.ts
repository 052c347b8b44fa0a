import { type Checkout, openCheckout } from "../../adapters/git/checkout.ts";
import type { Origin } from "../../adapters/git/fetch.ts";
import { attemptFiles } from "../../adapters/home/attempts.ts";
import { clonesFolder } from "../../adapters/home/home.ts";
import { forgetFloors } from "../../adapters/landing/floors.ts";
import { forgetPassed } from "../../adapters/landing/local-branch.ts";
import { markSent } from "../../adapters/landing/own-work.ts";
import { otherTipsOf } from "../../adapters/origin/other-branches.ts";
import { readWorkBranches } from "../../adapters/origin/reports.ts";
import { maskText } from "../../adapters/scan/text.ts";
import { planDrain } from "../../adapters/trackers/drain-plan.ts";
import type { Progress } from "../../domain/hand-off/progress.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import type { ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { accountOfLastAttempt } from "./retry.ts";
import { requireSendable } from "./sendable.ts";

export interface CheckedItem {
  readonly facts: Pick<Progress, "title" | "connector" | "attempt" | "branch" | "reportId" | "notes">;
  readonly deadlineMs: number;
  /** Release 0.1.0 had no such deadline. */
  readonly startMs?: number;
  readonly collect: "auto" | "manual";
}

export async function check(request: SendRequest): Promise<CheckedItem> {
  const checkout = await openCheckout(request.checkout);
  const { origin, project, connector, item, notes } = await requireSendable(checkout, request);
  if (request.judgedRecord && request.judgedRecord !== item.record) {
    throw refusal("drain-holds-back", { why: "Its record changed after the drain had judged it." });
  }
  if (!request.drain) notes.push(...(await noteOnDrainRule(checkout, origin, item.id)));
  const { deadlines, poll, collect, trackingIssue } = project.config;
  const branch = connector.wipPrefix + item.id;
  const earlier = (await readWorkBranches(checkout.root, origin, [item.id])).find(({ name }) => name === branch);
  if (!request.retry) await forgetPassed(checkout.root, item.id);
  if (!request.retry) await markSent(checkout, item.id);
  if (!request.retry && !request.stack) await forgetFloors(checkout, item.id);
  const reportId = earlier?.found?.id ?? null;
  await attemptFiles.write(request.id, "plan", {
    base: origin.base,
    defaultBranch: origin.defaultBranch,
    clones: await clonesFolder(checkout.root, origin.base),
    connector: connector.name,
    branch,
    title: item.title,
    source: item.source,
    record: item.record,
    footprint: [...item.footprint],
    priorReport: reportId,
    trackingIssue: trackingIssue ?? null,
    pollMs: poll,
    deadlineMs: deadlines.report,
    collect,
    otherTips: otherTipsOf(origin),
    earlierAttempt: request.retry ? undefined : await accountOfLastAttempt(checkout, item.id, origin, earlier),
  });
  const title = await maskText(item.title);
  const facts = { title, connector: connector.name, attempt: request.id, branch, reportId, notes };
  return { facts, deadlineMs: deadlines.report, startMs: deadlines.start, collect };
}

/** What the drain would have said of an issue that a person sends. Only a note: the person has decided. */
async function noteOnDrainRule(checkout: Checkout, origin: Origin, item: ItemId): Promise<string[]> {
  const [disposition] = (await planDrain(checkout, origin, item).catch(() => undefined))?.dispositions ?? [];
  if (!disposition || disposition.outcome === "eligible") return [];
  return [`A drain would have left ${item} (${disposition.rule}): ${disposition.reason}`];
}
