import { createHash } from "node:crypto";
import { readLiveWork, reasonToPassOver } from "../../activities/drain/holds.ts";
import {
  checkedBrief,
  previewFacts,
  requireNoWorkWaiting,
  requireSetUpOn,
} from "../../activities/hand-off/sendable.ts";
import { loadEmbargo } from "../../adapters/embargo/store.ts";
import { cacheIn } from "../../adapters/git/cache.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { fetchOrigin, type Origin } from "../../adapters/git/fetch.ts";
import { readItemWork } from "../../adapters/origin/taken.ts";
import { scanInputs } from "../../adapters/scan/scanner.ts";
import { maskText } from "../../adapters/scan/text.ts";
import { type DrainPlan, planDrain } from "../../adapters/trackers/drain-plan.ts";
import { issuesChangedHere } from "../../adapters/trackers/ledger/published.ts";
import { trackerOf } from "../../adapters/trackers/registry.ts";
import type { WorkItem } from "../../adapters/trackers/tracker.ts";
import { reservationBranch } from "../../domain/branches.ts";
import type { Disposition } from "../../domain/drain/disposition.ts";
import { isSetUpFault } from "../../domain/drain/outcomes.ts";
import { type LiveWork, mayEndSoon, waitFor } from "../../domain/drain/overlap.ts";
import { describeLoosened } from "../../domain/drain/summary.ts";
import type { ItemId } from "../../domain/ids.ts";
import { asRefusal, isRefusal, type Reason } from "../../domain/refusal.ts";
import { ui } from "../ui.ts";

/** A disposition that allows for all that the drain checks before it sends an issue, the judge aside. */
export interface ForecastEntry extends Omit<Disposition, "rule"> {
  readonly rule: string;
  readonly title: string | null;
}

export interface Forecast extends Pick<DrainPlan, "rule" | "strays"> {
  /** Those that it would take come first, in order. */
  readonly entries: ForecastEntry[];
  /** Why the drain would not start, or would pause at its first issue. */
  readonly refusal: Reason | null;
  readonly hasJudge: boolean;
}

type Obstacle = Pick<ForecastEntry, "outcome" | "rule" | "reason">;

/** What a drain that started now would do. It applies the rules of `takeIssue` to the whole backlog, and claims nothing. */
export async function forecastDrain(
  checkout: Checkout,
  {
    connector,
    max,
    stack,
  }: { readonly connector: string | undefined; readonly max: number | null; readonly stack?: boolean },
): Promise<Forecast> {
  const origin = await fetchOrigin(checkout);
  const [plan, around] = await Promise.all([
    announcedPlan(checkout, origin, stack),
    readSurroundings(checkout, origin),
  ]);
  const eligible = plan.dispositions.flatMap(({ id, outcome }) => (outcome === "eligible" ? [id] : []));
  const { briefs, refusal, hasJudge } = await readSetUp(checkout, origin, connector, plan, eligible);
  const obstacles = new Map<ItemId, Obstacle | undefined>();
  const mayMeetOne = eligible.filter((id) => around.concerns(id) || briefs?.clean.has(id) === false);
  for (const item of await plan.readItems(mayMeetOne))
    obstacles.set(item.id, await obstacleTo(checkout, origin, item, around, briefs));
  const [free, waiting, left]: [ForecastEntry[], ForecastEntry[], ForecastEntry[]] = [[], [], []];
  for (const disposition of plan.dispositions) {
    const blockers = disposition.after?.filter((id) => left.some((entry) => entry.id === id)) ?? [];
    const obstacle: Obstacle | undefined =
      blockers.length > 0
        ? {
            outcome: "skipped",
            rule: "blocked",
            reason: `It is blocked by ${blockers.join(", ")}, which the drain would leave.`,
          }
        : obstacles.get(disposition.id);
    const title = plan.titleOf(disposition.id) ?? null;
    const shown = title && obstacle?.rule === "scan-high" ? await maskText(title) : title;
    const entry: ForecastEntry = Object.assign({}, disposition, obstacle, { title: shown });
    (entry.outcome !== "eligible" ? left : obstacle || entry.after ? waiting : free).push(entry);
  }
  const beyondMax = {
    outcome: "skipped",
    rule: "max",
    reason: `It comes after the ${max} that --max allows.`,
  } as const;
  const taken = [...free, ...waiting].map((each, index) =>
    index < (max ?? Infinity) ? each : { ...each, ...beyondMax },
  );
  return { rule: plan.rule, strays: plan.strays, entries: [...taken, ...left], refusal, hasJudge };
}

interface Briefs {
  readonly clean: ReadonlySet<ItemId>;
  requireClean(item: WorkItem): Promise<unknown>;
}

/** A set-up that is not complete leaves the briefs unchecked, and the rest of the forecast still holds. */
async function readSetUp(
  checkout: Checkout,
  origin: Origin,
  connectorName: string | undefined,
  plan: DrainPlan,
  ids: readonly ItemId[],
): Promise<Pick<Forecast, "refusal" | "hasJudge"> & { briefs?: Briefs }> {
  try {
    const { project, connector } = await requireSetUpOn(checkout, origin, connectorName);
    const embargo = await loadEmbargo(checkout.root, origin.base);
    const requireClean: Briefs["requireClean"] = (item) =>
      checkedBrief(previewFacts(item, project, connector, {}), item.text, embargo);
    const shared = createHash("sha256")
      .update(
        JSON.stringify([project.config, connector.name, connector.kind, connector.wipPrefix, scanInputs(embargo)]),
      )
      .digest("base64");
    const keyOf = (id: ItemId): string => `${shared} ${plan.versionOf(id)}`;
    const verdicts = await cacheIn(checkout)("briefs", ids, keyOf, async (unseen) => {
      const areClean = new Map<ItemId, boolean>();
      for (const item of await plan.readItems(unseen))
        areClean.set(item.id, await requireClean(item).then(Boolean, () => false));
      return unseen.map((id) => areClean.get(id));
    });
    const clean = new Set(ids.filter((_, index) => verdicts[index]));
    return { briefs: { clean, requireClean }, refusal: null, hasJudge: Boolean(project.config.drain.judge) };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { refusal: error.reason, hasJudge: false };
  }
}

/** What could stand in an issue's way, apart from its own text. */
interface Surroundings {
  readonly live: readonly LiveWork[];
  readonly changedHere: ReadonlySet<string>;
  readonly withWork: ReadonlyMap<ItemId, unknown>;
  concerns(id: ItemId): boolean;
}

async function readSurroundings(checkout: Checkout, origin: Origin): Promise<Surroundings> {
  const { root } = checkout;
  const [live, changedHere, withWork] = await Promise.all([
    readLiveWork(root, origin),
    issuesChangedHere(root, origin.base),
    readItemWork(checkout, origin),
  ]);
  const concerns = (id: ItemId): boolean =>
    live.length > 0 || changedHere.has(id) || withWork.has(id) || origin.branches.has(reservationBranch(id));
  return { live, changedHere, withWork, concerns };
}

async function obstacleTo(
  checkout: Checkout,
  origin: Origin,
  item: WorkItem,
  { live, changedHere, withWork }: Surroundings,
  briefs: Briefs | undefined,
): Promise<Obstacle | undefined> {
  const { id } = item;
  try {
    if (changedHere.has(id)) await trackerOf(id).readSendable(checkout, origin, id, true);
    if (!briefs?.clean.has(id)) await briefs?.requireClean(item);
    if (withWork.has(id)) await requireNoWorkWaiting(checkout, origin, id, true);
    const surveyedTip = origin.branches.get(reservationBranch(id));
    const hold = await reasonToPassOver(checkout.root, origin, item, live, { claims: [], surveyedTip });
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
}

/** The plan, with a loosened floor always said. */
export async function announcedPlan(checkout: Checkout, origin: Origin, stack?: boolean): Promise<DrainPlan> {
  const plan = await planDrain(checkout, origin, undefined, stack ? [] : undefined);
  if (plan.rule.loosened.length > 0) ui.note(describeLoosened(plan.rule.loosened));
  return plan;
}
