import type { Progress } from "../../domain/hand-off/progress.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import { refusal } from "../../domain/refusal.ts";
import { forgetPassed } from "../collect/passed-work.ts";
import { drainOpinion } from "../drain/plan.ts";
import { openCheckout } from "../git/checkout.ts";
import { clonesFolder } from "../home/clones.ts";
import { readWorkBranches } from "../reports/branches.ts";
import { maskText } from "../scan/text.ts";
import { accountOfLastAttempt } from "./retry.ts";
import { requireSendable } from "./sendable.ts";
import { writeStep } from "./step-files.ts";

export interface Checked {
  readonly facts: Pick<Progress, "title" | "connector" | "attempt" | "branch" | "reportId" | "notes">;
  readonly deadlineMs: number;
  readonly collect: "auto" | "manual";
}

export async function check(request: SendRequest): Promise<Checked> {
  const checkout = await openCheckout(request.checkout);
  const { origin, project, connector, item, notes } = await requireSendable(checkout, request);
  if (request.judgedRecord && request.judgedRecord !== item.record) {
    throw refusal("drain-holds-back", { why: "Its record changed after the drain had judged it." });
  }
  if (!request.drain) notes.push(...(await drainOpinion(checkout, origin, item.id)));
  const { deadlines, poll, collect, trackingIssue } = project.config;
  const branch = connector.wipPrefix + item.id;
  const earlier = (await readWorkBranches(checkout.root, origin, [item.id])).find(({ name }) => name === branch);
  if (!request.retry) await forgetPassed(checkout.root, item.id);
  const reportId = earlier?.found?.id ?? null;
  await writeStep(request.id, "plan", {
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
    earlierAttempt: request.retry ? undefined : await accountOfLastAttempt(checkout, item.id, origin, earlier),
  });
  return {
    facts: {
      title: await maskText(item.title),
      connector: connector.name,
      attempt: request.id,
      branch,
      reportId,
      notes,
    },
    deadlineMs: deadlines.report,
    collect,
  };
}
