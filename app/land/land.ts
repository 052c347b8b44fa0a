import { isDeepStrictEqual } from "node:util";
import { namedStackRef, requireStackName } from "../../activities/land/offer.ts";
import { makeLandPlan } from "../../activities/land/plan.ts";
import { pushStack } from "../../activities/land/push.ts";
import { buildStack, verdictsOn } from "../../activities/land/stack.ts";
import { openForge } from "../../adapters/forges/registry.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { resolveCommit } from "../../adapters/git/history.ts";
import { ensureHome } from "../../adapters/home/home.ts";
import { landFiles, withLandLock } from "../../adapters/home/lands.ts";
import { readStoredReason } from "../../adapters/home/request-files.ts";
import { recordRequest } from "../../adapters/home/requests.ts";
import type { Delivery, LandRequest } from "../../domain/hand-off/request.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import {
  isLandUnderWay,
  LAND_MEANING,
  type LandProgress,
  type LandVerdict,
  skipped,
} from "../../domain/land/progress.ts";
import { idKey } from "../../domain/ledger/catalog.ts";
import type { Reason } from "../../domain/refusal.ts";
import { describeReason, refusal } from "../../domain/refusal.ts";
import { pluralise } from "../../domain/text.ts";
import { type ConventionOptions, checkedWording, requireFreeBranch, wantsSignoff } from "../conventions.ts";
import { narrator } from "../follow.ts";
import { findOpenLand } from "../rows/runs.ts";
import { onTemporal, pollTemporal } from "../temporal.ts";
import { ui } from "../ui.ts";
import type { Choice } from "./choose.ts";
import { chooseItems } from "./choose.ts";

export interface LandOptions extends ConventionOptions {
  readonly dryRun?: boolean;
  readonly squash: boolean;
  readonly delivery: Delivery;
}

/** The public shape of `land`. */
export interface LandResult {
  readonly state: "planned" | "ready" | "pushed" | "opened" | "nothing";
  readonly branch: string | null;
  readonly commit: CommitId | null;
  readonly gateRuns: number;
  readonly pull: LandProgress["pull"];
  readonly items: readonly LandVerdict[];
  /** Why the stack got less far than it was asked to. */
  readonly reason: Reason | null;
  readonly notes: readonly string[];
}

const NOTHING: LandResult = {
  state: "nothing",
  branch: null,
  commit: null,
  gateRuns: 0,
  pull: null,
  items: [],
  reason: null,
  notes: [],
};

export async function landItems(
  checkout: Checkout,
  named: readonly ItemId[] | "all",
  options: LandOptions,
): Promise<LandResult> {
  const { dryRun, squash, delivery, branch } = options;
  const [signoff, wording] = [await wantsSignoff(checkout, options), await checkedWording(checkout, options)];
  const how = { squash, delivery, signoff, branch, wording };
  if (branch !== undefined) {
    const ours = await resolveCommit(checkout.root, namedStackRef(branch));
    await requireFreeBranch(checkout, branch, (tip) => tip === ours);
    await requireStackName(checkout.root, branch);
  }
  // This shows a missing forge or login before any gate has run.
  if (how.delivery === "pull-request") await (await openForge(checkout)).isPublic();
  if (dryRun) return planOnly(checkout, await chooseItems(checkout, named, how), how);

  await ensureHome();
  return withLandLock(
    checkout.originKey,
    async () => {
      let choice = await chooseItems(checkout, named, how);
      // With the lock free, a land that is open has lost its terminal. It goes on from here only if this asks the same.
      const open = (await findOpenLand(checkout))?.request;
      const isSame =
        open?.checkout === checkout.root &&
        isDeepStrictEqual(
          [open.items, open.squash, open.delivery, open.signoff === true, open.branch, open.wording],
          [choice.items, squash, delivery, signoff, branch, wording],
        );
      if (open && !isSame) {
        await endLand(checkout);
        choice = await chooseItems(checkout, named, how);
      }
      if (choice.items.length === 0) return withNothingToStack(choice);

      const request = isSame
        ? open
        : await recordRequest<LandRequest>(checkout, { kind: "land", items: choice.items, ...how });
      if (isSame) ui.note("The same land is under way already. This follows it.");
      else if (!(await onTemporal(checkout, (temporal) => temporal.startLand(request), [request.id])))
        throw refusal("land-ended", {});
      return resultOf(choice, await followLand(checkout, request));
    },
    () => ui.note("Waiting for another `abcd land` to end."),
  );
}

/** Asking again for a pull request that is open gives the same answer. */
function withNothingToStack(choice: Choice): LandResult {
  const [pull, ...others] = choice.proposed.values();
  const items = inOrder(choice, []);
  if (!pull || others.some(({ url }) => url !== pull.url)) return { ...NOTHING, items };
  const stacked = (item: ItemId): LandVerdict => ({ item, outcome: "stacked", with: [], reason: null });
  return {
    ...NOTHING,
    state: "opened",
    pull,
    items: items.map((verdict) => (choice.proposed.has(verdict.item) ? stacked(verdict.item) : verdict)),
  };
}

async function planOnly(
  checkout: Checkout,
  choice: Choice,
  { squash, signoff }: Pick<LandRequest, "squash" | "signoff">,
): Promise<LandResult> {
  const plan = await makeLandPlan(checkout, { items: choice.items, signoff });
  const stack = await buildStack(checkout.root, plan, choice.order, squash);
  const items = inOrder(choice, [...plan.setAside, ...(await verdictsOn(checkout.root, plan, stack))]);
  return { ...NOTHING, state: "planned", items, notes: warningsOn(choice, items) };
}

/** Ends this home's land, and returns once it has closed. */
export async function endLand(checkout: Checkout): Promise<void> {
  await onTemporal(checkout, (temporal) => temporal.cancelLand());
  await pollTemporal(checkout, [], async (temporal) => !(await temporal.readOwnLand())?.isOpen || undefined);
}

/** Watches the land to its end, and makes each push that it asks for. */
async function followLand(checkout: Checkout, request: LandRequest): Promise<LandProgress> {
  const narrate = narrator();
  for (let pushedIn = 0; ; ) {
    const { progress, isOpen } = await pollTemporal(checkout, [request.id], async (temporal, seen) => {
      const run = await temporal.readOwnLand();
      if (run?.progress.request !== request.id) throw refusal("land-ended", {});
      const { state, round } = run.progress;
      seen(state);
      const runs = (await landFiles.read(request.id, "gates"))?.runs;
      const status = `Landing ${pluralise(request.items.length, "item")}: ${LAND_MEANING[state]}${state === "checking" && runs ? ` (run ${runs})` : ""}`;
      await narrate({ request: request.id, lines: [], stall: run.stall && describeReason(run.stall), status });
      return !run.isOpen || (state === "pushing" && round > pushedIn) ? run : undefined;
    });
    if (!isOpen) return progress;

    ui.note("Pushing.");
    const hookSaid = await pushStack(request).catch(async (error: unknown) => {
      await endLand(checkout);
      throw error;
    });
    if (hookSaid) ui.note(hookSaid);
    await onTemporal(checkout, (temporal) => temporal.hintLandPushed(), [request.id]);
    pushedIn = progress.round;
  }
}

async function resultOf(choice: Choice, progress: LandProgress): Promise<LandResult> {
  const { request: id, pull } = progress;
  const state = isLandUnderWay(progress.state) ? "nothing" : progress.state;
  const reason = progress.reason && ((await readStoredReason(id, progress.reason.code)) ?? progress.reason);
  const [plan, gates, offered, push] = await Promise.all([
    landFiles.read(id, "plan"),
    landFiles.read(id, "gates"),
    landFiles.read(id, "offer"),
    landFiles.read(id, "push"),
  ]);
  // A land that ended early may have an offer from a round before.
  const offer = state === "nothing" && reason ? undefined : offered;
  const untried = reason
    ? choice.items.map(({ item }) => skipped(item, { ...reason, message: reason.message.split("\n")[0] ?? "" }))
    : [];
  const items = inOrder(choice, offer?.verdicts ?? [...(plan?.setAside ?? []), ...untried]);
  return {
    state,
    branch: offer?.branch ?? null,
    commit: offer?.branch ? (state === "ready" ? offer.commit : (push?.head ?? offer.commit)) : null,
    gateRuns: gates?.runs ?? 0,
    pull,
    items,
    reason,
    notes: [
      ...warningsOn(choice, items),
      ...(offer ? (gates?.notes ?? []) : []),
      ...progress.notes,
      ...notesOnBlockers(choice, items),
    ],
  };
}

function notesOnBlockers({ blockersOf }: Choice, verdicts: readonly LandVerdict[]): string[] {
  const left = verdicts.filter(({ outcome, reason }) => outcome !== "stacked" && reason?.code !== "already-landed");
  return verdicts.flatMap(({ item, outcome }) =>
    left
      .filter((other) => outcome === "stacked" && blockersOf(item).map(idKey).includes(idKey(other.item)))
      .map((other) => `${item} is in the stack without ${other.item}, which blocks it.`),
  );
}

function inOrder({ order, setAside }: Choice, verdicts: readonly LandVerdict[]): LandVerdict[] {
  return order.flatMap((item) => [...setAside, ...verdicts].find((verdict) => verdict.item === item) ?? []);
}

function warningsOn({ warnings }: Choice, verdicts: readonly LandVerdict[]): string[] {
  return verdicts.flatMap(({ item, outcome }) => (outcome === "stacked" ? (warnings.get(item) ?? []) : []));
}
