import type { Checkout } from "../../adapters/git/checkout.ts";
import { readCommits } from "../../adapters/git/commits.ts";
import { fetchOrigin, type Origin } from "../../adapters/git/fetch.ts";
import { gitComplaint } from "../../adapters/git/git.ts";
import { landingNameOf } from "../../adapters/git/landing-names.ts";
import { tryDelete } from "../../adapters/git/own-commits.ts";
import { commitTree } from "../../adapters/git/tree.ts";
import { attemptsAtItem } from "../../adapters/home/attempts.ts";
import { keepPrunedLanding } from "../../adapters/landing/pushed-branch.ts";
import { readProposedBranches } from "../../adapters/landing/work-records.ts";
import { readLanded } from "../../adapters/origin/landed.ts";
import { keepHandedBack, readWorkBranches } from "../../adapters/origin/reports.ts";
import { readReservationTips } from "../../adapters/origin/reservation-tips.ts";
import { listItems } from "../../adapters/trackers/ledger/items.ts";
import { itemOf, LANDING_PREFIX, RESERVATION_PREFIX, reservationBranch } from "../../domain/branches.ts";
import { isReportCommit } from "../../domain/collect.ts";
import { type CommitId, ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { reservationStateOf } from "../../domain/reservation.ts";

export interface PrunableBranch {
  readonly name: string;
  readonly tip: CommitId;
  readonly isSpent: boolean;
  /** Keeps what this repository needs of it. */
  readonly keep?: () => Promise<void>;
}

/** abcd's branches on origin, for the items that are done with. `unfinished` are the others that have a hand-off. */
export async function prunableBranches(
  checkout: Checkout,
  finished: readonly ItemId[],
  unfinished: readonly ItemId[],
): Promise<PrunableBranch[]> {
  const origin = await fetchOrigin(checkout);
  const work = await workBranches(checkout, origin, finished);
  const staying = [...unfinished, ...work.flatMap(({ name, isSpent }) => (isSpent ? [] : (itemOf(name) ?? [])))];
  return [
    ...work,
    ...(await landingBranches(checkout, origin, unfinished)),
    ...(await emptyReservations(checkout, origin, finished, staying)),
  ];
}

/** One is spent on more than `landed` asks: this very tip was handed back or collected, and each of its changes is on the default branch. */
async function workBranches(checkout: Checkout, origin: Origin, items: readonly ItemId[]): Promise<PrunableBranch[]> {
  const { root } = checkout;
  const judged: PrunableBranch[] = [];
  for (const branch of await readWorkBranches(root, origin, items)) {
    const { item, tip, found } = branch;
    const [last] = await readCommits(root, ["--max-count=1", tip]);
    const isHandedBack = found?.report?.state === "handed-back" && last !== undefined && isReportCommit(last, item);
    // A landing commit of exactly this tip may also hold people's commits, and be squashed with them.
    const built = (await attemptsAtItem(checkout, item)).flatMap(({ report, landing }) =>
      landing && report.tip === tip ? [{ item, commit: landing.commit }] : [],
    );
    const landed = await readLanded(root, origin, isHandedBack ? [branch] : [], built);
    judged.push({
      name: branch.name,
      tip,
      isSpent: landed.get(item) === "landed",
      keep: () => keepHandedBack(root, item, tip),
    });
  }
  return judged;
}

/** What `ship` has pushed, and the stacks that `land` has proposed from this repository. */
async function landingBranches(
  checkout: Checkout,
  origin: Origin,
  unfinished: readonly ItemId[],
): Promise<PrunableBranch[]> {
  const { root } = checkout;
  const named = Object.entries(origin.landingNames);
  const shipped = [...origin.branches].flatMap(([name, tip]) => {
    const own = name.startsWith(LANDING_PREFIX) ? (itemOf(name) ?? itemOf(name.replace(/-\d+$/, ""))) : undefined;
    const item =
      own ?? ItemId.safeParse(named.find(([, each]) => each === landingNameOf(name, origin.landingNames))?.[0]).data;
    return item ? [{ item, name, tip }] : [];
  });
  const proposed = (await readProposedBranches(checkout)).flatMap(({ item, branch: name }) => {
    const tip = origin.others.get(name);
    return tip ? [{ item, name, tip }] : [];
  });
  const all = [...shipped, ...proposed];
  const judged: PrunableBranch[] = [];
  for (const { item, name, tip } of all) {
    if (
      judged.some((other) => other.name === name) ||
      all.some((other) => other.name === name && unfinished.includes(other.item))
    )
      continue;
    const isSpent = (await readLanded(root, origin, [], [{ item, commit: tip }])).get(item) === "landed";
    judged.push({ name, tip, isSpent, keep: () => keepPrunedLanding(root, item, tip) });
  }
  return judged;
}

/** A reservation branch may still hold a claim, a hand-back that keeps drains away, or the word that work was dropped. */
async function emptyReservations(
  { root }: Checkout,
  origin: Origin,
  finished: readonly ItemId[],
  staying: readonly ItemId[],
): Promise<PrunableBranch[]> {
  const items = [...origin.branches.keys()].flatMap((name) =>
    name.startsWith(RESERVATION_PREFIX) ? (itemOf(name) ?? []) : [],
  );
  const records = await listItems(commitTree(root, origin.base));
  return [...(await readReservationTips(root, origin, items))].flatMap(([item, last]) => {
    const [name, { reservation }] = [reservationBranch(item), last];
    const tip = origin.branches.get(name);
    const isClosed = records.get(item)?.finished === true;
    const isDone = isClosed || (finished.includes(item) && reservation?.ending?.is !== "dropped");
    const isFree = reservationStateOf(last, undefined, new Date(), isClosed).is === "free";
    const saysNothing = isDone || (reservation?.isReleased && !reservation.handBack && !reservation.ending);
    return tip && isFree && saysNothing && !staying.includes(item) ? [{ name, tip, isSpent: true }] : [];
  });
}

export async function deleteBranch({ root }: Checkout, { name, tip, keep }: PrunableBranch): Promise<void> {
  await keep?.();
  const { exitCode, stderr } = await tryDelete(root, name, tip);
  if (exitCode !== 0) throw refusal("push-refused", { branch: name }, gitComplaint(stderr));
}
