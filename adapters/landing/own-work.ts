import { landingBranch, pushedLanding, uncheckedBranch } from "../../domain/branches.ts";
import type { Commit } from "../../domain/commit.ts";
import type { Config } from "../../domain/config.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { describeFindings, isHigh } from "../../domain/scan/finding.ts";
import { bookkeepingMessage } from "../../domain/skip-ci.ts";
import { loadEmbargo } from "../embargo/store.ts";
import type { Checkout } from "../git/checkout.ts";
import { readCommits, revList } from "../git/commits.ts";
import type { Origin } from "../git/fetch.ts";
import { forkPoint } from "../git/history.ts";
import { applyChange } from "../git/merge.ts";
import { commitOwn } from "../git/own-commits.ts";
import { readLanded } from "../origin/landed.ts";
import { readProjectAt } from "../project/project.ts";
import { scanCommits } from "../scan/commits.ts";
import { findFloor } from "./floors.ts";
import { lastBuiltRef, readLandingTip } from "./local-branch.ts";
import { readWorkRecord, readWorkRecords, updateWorkRecord } from "./work-records.ts";

/** The commits that a landing branch adds to the default branch and to its blockers' work, oldest first. */
export interface BranchWork {
  readonly commits: readonly Commit[];
  /** Those that the person made or remade. */
  readonly own: readonly Commit[];
}

export async function readBranchWork(
  checkout: Checkout,
  base: CommitId,
  item: ItemId,
  tip: CommitId,
): Promise<BranchWork> {
  const { root } = checkout;
  // Whatever came from a session is the agent's, even where the person has put it on the branch by hand.
  const agents = [
    `--glob=refs/abcd/handed-back/${item}/*`,
    `--glob=refs/remotes/origin/*abcd-wip/${item}`,
    lastBuiltRef(landingBranch(item)),
    lastBuiltRef(uncheckedBranch(item)),
  ];
  const floor = await findFloor(checkout, base, item, tip);
  const [commits, added, record] = await Promise.all([
    readCommits(root, [tip, "--not", base, floor?.commit ?? base]),
    revList(root, ["--ignore-missing", tip, "--not", base, ...agents]),
    readWorkRecord(checkout, item),
  ]);
  const own = new Set([...added.flat(), ...record.own]);
  return { commits, own: commits.filter(({ id }) => own.has(id)) };
}

/** Refuses commits that must not be published, whoever made them. */
export async function requirePublishable(
  root: string,
  base: CommitId,
  config: Config,
  item: ItemId,
  commits: readonly Commit[],
): Promise<void> {
  const tip = commits.at(-1)?.id;
  if (!tip) return;
  const findings = await scanCommits(root, commits, {
    tip,
    allow: config.scan.allow,
    embargo: await loadEmbargo(root, base),
  });
  const high = findings.filter(isHigh);
  if (high.length > 0) throw refusal("secret-on-branch", { item }, describeFindings(high));
}

const CARRIER = bookkeepingMessage("Carry the earlier work");

/**
 * The commit that a session starts from to go on with `tip`. A session answers for every commit on its branch, so the
 * person's become one that keeps its rules. Collect then puts the real ones back. With `isOnBase` the
 * whole work becomes one commit on today's default branch, where a failure that only shows there can be seen.
 */
export async function startingPoint(
  checkout: Checkout,
  base: CommitId,
  item: ItemId,
  tip: CommitId,
  isOnBase = false,
): Promise<CommitId> {
  const { root } = checkout;
  const { commits, own } = await readBranchWork(checkout, base, item, tip);
  await requirePublishable(root, base, (await readProjectAt(root, base)).config, item, own);
  const fork = await forkPoint(root, base, tip);
  const hasMerge = commits.some(({ parents }) => parents.length > 1);
  const below = isOnBase ? base : own[0] && (hasMerge ? fork : own[0].parents[0]);
  const tree = isOnBase ? (await applyChange({ root, base }, base, fork, tip)).tree : `${tip}^{tree}`;
  const commit = below ? await commitOwn(root, tree, [below], CARRIER) : tip;

  const isBranch = tip === (await readLandingTip(root, item));
  if (below || isBranch)
    await updateWorkRecord(checkout, item, ({ taken }) => ({
      taken: [...taken, { commit, into: isBranch && !isOnBase ? undefined : tip }],
    }));
  return commit;
}

/** Notes that a session is being sent with the landing branch as it stands, or in place of it. */
export async function markSent(checkout: Checkout, item: ItemId): Promise<void> {
  const tip = await readLandingTip(checkout.root, item);
  if (tip) await updateWorkRecord(checkout, item, () => ({ sentAt: tip }));
}

interface ItemTip {
  readonly item: ItemId;
  readonly tip: CommitId;
  readonly report?: string;
}

/** The items whose very work the default branch holds, in any form that it has been given here. */
export async function findLanded(checkout: Checkout, origin: Origin, works: readonly ItemTip[]): Promise<Set<ItemId>> {
  const recordOf = await readWorkRecords(checkout);
  const landings = works.flatMap(({ item, tip, report }) => {
    const forms = recordOf(item).forms.filter((form) => form.report === (report ?? form.report));
    return [{ item, commit: tip }, ...forms.map(({ base, commit }) => ({ item, base, commit }))];
  });
  const landed = await readLanded(checkout.root, origin, [], landings);
  return new Set([...landed].flatMap(([item, how]) => (how === "landed" ? [item] : [])));
}

export async function hasLanded(checkout: Checkout, origin: Origin, work: ItemTip): Promise<boolean> {
  return (await findLanded(checkout, origin, [work])).size > 0;
}

/** The commits that the agent answers for. What a pushed landing branch holds was checked when it was shipped, or is people's own. */
export async function agentsCommits(
  root: string,
  origin: Origin,
  item: ItemId,
  { commits, own }: BranchWork,
): Promise<Commit[]> {
  const pushed = pushedLanding(origin, item);
  const shipped = new Set(pushed ? (await revList(root, [pushed.tip, `^${origin.base}`])).flat() : []);
  return commits.filter((commit) => !own.includes(commit) && !shipped.has(commit.id));
}
