import { openForge } from "../../adapters/forges/registry.ts";
import { gatesPassed } from "../../adapters/gates/receipts.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { revList } from "../../adapters/git/commits.ts";
import type { Origin } from "../../adapters/git/fetch.ts";
import { isAncestor, readRefs, resolveCommit } from "../../adapters/git/history.ts";
import { attemptFiles } from "../../adapters/home/attempts.ts";
import { shipFiles, shipsOfLandings } from "../../adapters/home/ships.ts";
import { PRUNED_LANDINGS } from "../../adapters/landing/pushed-branch.ts";
import { readLanded } from "../../adapters/origin/landed.ts";
import type { WorkBranch } from "../../adapters/origin/reports.ts";
import { stateOfRecord } from "../../adapters/trackers/ledger/tracker.ts";
import { LANDING_PREFIX, pushedLanding } from "../../domain/branches.ts";
import type { Config } from "../../domain/config.ts";
import { standsForNoReport } from "../../domain/found-report.ts";
import { NOTHING_CHECKED, noteOnLaterPush, noteOnNewGates, notesOnItem } from "../../domain/hand-off/notes.ts";
import type { Progress } from "../../domain/hand-off/progress.ts";
import { type CommitId, type ItemId, RequestId } from "../../domain/ids.ts";
import type { Landed } from "../../domain/landed.ts";
import { gatesNotRun } from "../../domain/receipt.ts";
import { shellWord } from "../../domain/text.ts";

interface Today {
  readonly base: CommitId;
  readonly config: Config | undefined;
  readonly record: { readonly blob?: string; readonly finished: boolean } | undefined;
}

/** For work that has not landed: how its item and the gates have changed on the default branch since. It asks no forge. */
export async function notesOnChanges(root: string, progress: Progress, today: Today): Promise<string[]> {
  return [...(await onItem(progress, today)), ...(await onGates(root, progress, today))];
}

/** An item that is not kept in the repository would cost a call to the forge for each row. */
async function onItem({ attempt }: Progress, { record }: Today): Promise<string[]> {
  const id = RequestId.safeParse(attempt).data;
  const plan = id && (await attemptFiles.read(id, "plan").catch(() => undefined));
  return plan?.record && "path" in plan.source ? notesOnItem(plan.record, stateOfRecord(record)) : [];
}

async function onGates(root: string, { item, state, landing }: Progress, { base, config }: Today): Promise<string[]> {
  const passed = state === "passed" && landing ? await gatesPassed(root, landing.commit, base) : undefined;
  if (!passed || !config) return [];
  const notRun = gatesNotRun(passed, config);
  return notRun.length > 0 ? [noteOnNewGates(item, notRun)] : passed.length === 0 ? [NOTHING_CHECKED] : [];
}

/** Where a session has pushed more, with no new report, since its work was salvaged or taken from another branch. */
export function notesOnLaterPushes(
  { others }: Origin,
  { item, reportId }: Progress,
  work: WorkBranch | undefined,
): string[] {
  if (!work || !reportId) return [];
  if ((others.get(work.name) ?? work.tip) !== work.tip)
    return [noteOnLaterPush(work.name, `${item} --from ${shellWord(work.name)}`)];
  return standsForNoReport(reportId) && !work.found ? [noteOnLaterPush(work.name, `${item} --salvage`)] : [];
}

/** The items whose landing commit is built on a commit that the default branch no longer has. */
export async function withDroppedBases(
  root: string,
  origin: Origin,
  landings: readonly { item: ItemId; base?: CommitId }[],
): Promise<Set<ItemId>> {
  const bases = [...new Set(landings.flatMap(({ base }) => (base && base !== origin.base ? [base] : [])))];
  const dropped = bases.length > 0 ? (await revList(root, ["--ignore-missing", `^${origin.base}`], bases)).flat() : [];
  return new Set(landings.flatMap(({ item, base }) => (base && dropped.includes(base) ? [item] : [])));
}

/**
 * For landing commits that the default branch does not hold as they were built. One may have been merged together with
 * people's own commits, or changed on its way, so the branch as it grew is compared, and the pull request is asked.
 */
export async function readLandedWithAdditions(
  checkout: Checkout,
  origin: Origin,
  landings: ReadonlyMap<ItemId, CommitId>,
): Promise<Map<ItemId, Landed>> {
  if (landings.size === 0) return new Map();
  const { root, originKey } = checkout;
  const [ships, local, pruned] = await Promise.all([
    shipsOfLandings(originKey, landings),
    readRefs(root, `refs/heads/${LANDING_PREFIX}`),
    readRefs(root, PRUNED_LANDINGS),
  ]);
  const grown: { item: ItemId; commit: CommitId }[] = [];
  for (const [item, built] of landings) {
    const head = ships.get(item)?.head ?? built;
    if (head !== built) grown.push({ item, commit: head });
    for (const tip of new Set([pushedLanding(origin, item)?.tip ?? pruned.get(item), local.get(item)])) {
      if (tip && tip !== head && (await resolveCommit(root, head)) && (await isAncestor(root, head, tip)))
        grown.push({ item, commit: tip });
    }
  }

  const landed = await readLanded(root, origin, [], grown);
  for (const [item, { id }] of ships) {
    const pull =
      !landed.has(item) &&
      (await shipFiles.read(id, "plan"))?.base !== origin.base &&
      (await shipFiles.read(id, "pull"));
    if (pull && (await (await openForge(checkout)).isMergedInto(pull.number, origin.defaultBranch)))
      landed.set(item, "landed");
  }
  return landed;
}
