import { reservationBranch } from "../../domain/branches.ts";
import type { Disposition } from "../../domain/drain/disposition.ts";
import { isSetUpFault } from "../../domain/drain/outcomes.ts";
import { mayEndSoon, waitFor } from "../../domain/drain/overlap.ts";
import type { ItemId } from "../../domain/ids.ts";
import { judgeIssue, parseIssue } from "../../domain/ledger/issue.ts";
import { titleOf } from "../../domain/ledger/record.ts";
import { asRefusal, isRefusal, type Reason } from "../../domain/refusal.ts";
import { loadEmbargo } from "../embargo/store.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { checkedBrief, previewFacts, requireNoWorkWaiting, requireSetUp } from "../hand-off/sendable.ts";
import { fromGithub, readSendableItem, type WorkItem, withFootprints } from "../items/work-item.ts";
import { issuesChangedHere } from "../ledger/published.ts";
import { readWorkBranches } from "../reports/branches.ts";
import { maskText } from "../scan/text.ts";
import { drainHold, readLiveWork } from "./holds.ts";
import type { DrainPlan } from "./plan.ts";

/** A disposition that allows for all that the drain checks before it sends an issue, the judge aside. */
export interface Prospect extends Omit<Disposition, "rule"> {
  readonly rule: string;
  readonly title: string | null;
}

export interface Forecast {
  /** Those that it would take come first, in order. */
  readonly prospects: Prospect[];
  /** Why the drain would not start, or would pause at its first issue. */
  readonly refusal: Reason | null;
  readonly hasJudge: boolean;
}

type Obstacle = Pick<Prospect, "outcome" | "rule" | "reason">;

/** What a drain that started now would do. It applies the rules of `take` to the whole backlog, and claims nothing. */
export async function forecast(
  checkout: Checkout,
  origin: Origin,
  plan: DrainPlan,
  { connector, max }: { readonly connector: string | undefined; readonly max: number | null },
): Promise<Forecast> {
  const { requireClean, refusal, hasJudge } = await readSetUp(checkout, origin, connector);
  const [items, obstacleTo] = await Promise.all([
    eligibleItems(checkout, origin, plan),
    readObstacles(checkout, origin, requireClean),
  ]);
  const [free, waiting, left]: [Prospect[], Prospect[], Prospect[]] = [[], [], []];
  for (const disposition of plan.dispositions) {
    const item = items.get(disposition.id);
    const obstacle = item && (await obstacleTo(item));
    const title = titleIn(plan, disposition.id);
    const prospect = {
      ...disposition,
      ...obstacle,
      title: title && obstacle?.rule === "scan-high" ? await maskText(title) : title,
    };
    (prospect.outcome !== "eligible" ? left : obstacle ? waiting : free).push(prospect);
  }
  const beyondMax = {
    outcome: "skipped",
    rule: "max",
    reason: `It comes after the ${max} that --max allows.`,
  } as const;
  const taken = [...free, ...waiting].map((each, index) =>
    index < (max ?? Infinity) ? each : { ...each, ...beyondMax },
  );
  return { prospects: [...taken, ...left], refusal, hasJudge };
}

function titleIn({ backlog, pinned }: DrainPlan, id: ItemId): string | null {
  const record = backlog.records.get(id);
  return record ? titleOf(record.file, record.text ?? "") : (pinned.get(id)?.title ?? null);
}

type RequireClean = (item: WorkItem) => Promise<unknown>;

/** A set-up that is not complete leaves the briefs unchecked, and the rest of the forecast still holds. */
async function readSetUp(
  checkout: Checkout,
  { base }: Origin,
  connectorName: string | undefined,
): Promise<Omit<Forecast, "prospects"> & { requireClean?: RequireClean }> {
  try {
    const { project, connector } = await requireSetUp(checkout, connectorName);
    const embargo = await loadEmbargo(checkout.root, base);
    return {
      requireClean: (item) => checkedBrief(previewFacts(item, project, connector, {}), item.text, embargo),
      refusal: null,
      hasJudge: Boolean(project.config.drain.judge),
    };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { refusal: error.reason, hasJudge: false };
  }
}

async function eligibleItems({ root }: Checkout, origin: Origin, plan: DrainPlan): Promise<Map<ItemId, WorkItem>> {
  const { records, ledger } = plan.backlog;
  const ids = plan.dispositions.flatMap(({ id, outcome }) => (outcome === "eligible" ? [id] : []));
  const inLedger = ids
    .flatMap((id) => records.get(id) ?? [])
    .map(({ file, text }) => judgeIssue(file, parseIssue(file, text), ledger.catalog).item);
  const onGithub = ids.flatMap((id) => plan.pinned.get(id) ?? []).map(fromGithub);
  return new Map([...(await withFootprints(root, origin, inLedger)), ...onGithub].map((item) => [item.id, item]));
}

/** Reads what concerns all issues once, so that git is asked about an issue only if it has a branch or a change here. */
async function readObstacles(
  checkout: Checkout,
  origin: Origin,
  requireClean: RequireClean | undefined,
): Promise<(item: WorkItem) => Promise<Obstacle | undefined>> {
  const { root } = checkout;
  const [live, changed, branches] = await Promise.all([
    readLiveWork(root, origin),
    issuesChangedHere(root, origin.base),
    readWorkBranches(root, origin),
  ]);
  const withWork = new Set(branches.map(({ item }) => item));
  return async (item) => {
    const { id } = item;
    try {
      if (changed.has(id)) await readSendableItem(checkout, origin, id, true);
      await requireClean?.(item);
      if (withWork.has(id)) await requireNoWorkWaiting(root, origin, id);
      const surveyedTip = origin.branches.get(reservationBranch(id));
      const hold = await drainHold(root, origin, item, live, { claims: [], surveyedTip });
      if (hold) return { outcome: "skipped", rule: hold.rule, reason: hold.why };
    } catch (error) {
      const { reason } = asRefusal(error);
      if (isSetUpFault(reason)) throw error;
      return { outcome: "skipped", rule: reason.code, reason: reason.message };
    }
    const now = new Date();
    const waiting = waitFor(id, item.footprint, live, now);
    if (!waiting) return undefined;
    return mayEndSoon(waiting, now)
      ? { outcome: "eligible", rule: "overlap", reason: `${waiting.why} It waits for that to end.` }
      : { outcome: "skipped", rule: "overlap", reason: waiting.why };
  };
}
