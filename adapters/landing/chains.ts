import type { CommitId, ItemId } from "../../domain/ids.ts";
import { type Reason, reasonFor, refusal } from "../../domain/refusal.ts";
import { endingOfWork } from "../../domain/reservation.ts";
import { bookkeepingMessage } from "../../domain/skip-ci.ts";
import { listSome } from "../../domain/text.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { treeOf } from "../git/history.ts";
import { commitOwn, requireIdentity } from "../git/own-commits.ts";
import { replayBranch } from "../git/replay.ts";
import { readReservationTip } from "../origin/reservation-tips.ts";
import { readItemWork } from "../origin/taken.ts";
import { readProjectAt } from "../project/project.ts";
import { type Floor, findFloor, itemsOf, recordFloor } from "./floors.ts";
import { readLandingTip, readPassedWork } from "./local-branch.ts";
import { hasLanded, readBranchWork, requirePublishable } from "./own-work.ts";
import { type Blocker, readWorkRecord } from "./work-records.ts";

// Work that is built on its blockers' work, before that has landed.

interface Standing {
  /** `waiting` work has passed, and can be built on. `missing` work is not here, or is being done afresh. */
  readonly is: "waiting" | "landed" | "dropped" | "missing";
  readonly now: Blocker | undefined;
}

async function standingOf(checkout: Checkout, origin: Origin, item: ItemId, knownTip?: CommitId): Promise<Standing> {
  const { root } = checkout;
  const [tip, passed, { sentAt }, works, reservation] = await Promise.all([
    readLandingTip(root, item),
    readPassedWork(root),
    readWorkRecord(checkout, item),
    readItemWork(checkout, origin, [item]),
    readReservationTip(root, origin, item),
  ]);
  const report = works.get(item)?.found?.id;
  const now = tip && { item, tip, tree: await treeOf(root, tip), sentAt };
  const last = tip ?? knownTip;
  if (last && (await hasLanded(checkout, origin, { item, tip: last, report }))) return { is: "landed", now };
  const ending = endingOfWork(reservation, report, works.has(item));
  return { is: ending?.is ?? (now && passed.has(item) ? "waiting" : "missing"), now };
}

export interface Chain {
  readonly floor: Floor;
  /** The blockers that have yet to land. */
  readonly waiting: readonly ItemId[];
  /** Set where one has been dropped or redone. */
  readonly reason: Reason | undefined;
}

/** What has become of the blockers that the work `tip` is built on, if it is built on any. */
export async function readChain(
  checkout: Checkout,
  origin: Origin,
  item: ItemId,
  tip: CommitId,
): Promise<Chain | undefined> {
  const floor = await findFloor(checkout, origin.base, item, tip);
  if (!floor) return undefined;
  const [waiting, dropped, redone]: [ItemId[], ItemId[], ItemId[]] = [[], [], []];
  for (const then of floor.on) {
    const { is, now = then } = await standingOf(checkout, origin, then.item, then.tip);
    const isSame = now.tree === then.tree && (is === "landed" || now.sentAt === then.sentAt);
    if (is === "dropped") dropped.push(then.item);
    else if (is === "missing" || !isSame) redone.push(then.item);
    if (is === "waiting") waiting.push(then.item);
  }
  const reason =
    dropped.length > 0
      ? reasonFor("blocker-dropped", { item, blockers: listSome(dropped) })
      : redone.length > 0
        ? reasonFor("blocker-redone", { item, blockers: listSome(redone) })
        : undefined;
  return { floor, waiting, reason };
}

export interface BuiltFloor extends Floor {
  /** The blockers whose work neither waits nor has landed. */
  readonly without: readonly ItemId[];
}

/** Puts the waiting work of these blockers, and of theirs, on the default branch. The same work gives the same commits. */
async function buildFloor(
  checkout: Checkout,
  origin: Origin,
  blockers: readonly (Pick<Blocker, "item"> & Partial<Blocker>)[],
): Promise<BuiltFloor> {
  const { root } = checkout;
  const { base } = origin;
  const [seen, on, without]: [Set<ItemId>, Blocker[], ItemId[]] = [new Set(), [], []];
  let commit = base;
  async function place({ item, tip }: (typeof blockers)[number]): Promise<void> {
    if (seen.has(item)) return;
    seen.add(item);
    const { is, now } = await standingOf(checkout, origin, item, tip);
    if (is === "dropped" || is === "missing") without.push(item);
    if (is !== "waiting" || !now) return;
    const floor = await findFloor(checkout, base, item, now.tip);
    for (const lower of floor?.on ?? []) await place(lower);
    const replayer = { root, base, committer: await requireIdentity(root, "committer") };
    const { head, conflict } = await replayBranch(replayer, commit, now.tip, floor?.commit);
    if (conflict) throw refusal("blocker-conflicts", { blocker: item, paths: listSome(conflict.paths) });
    commit = head;
    on.push(now);
  }
  for (const blocker of blockers) await place(blocker);
  return { commit, on, without };
}

/** The same, remembered as one of the item's floors. */
export async function layFloor(
  checkout: Checkout,
  origin: Origin,
  item: ItemId,
  blockers: Parameters<typeof buildFloor>[2],
): Promise<BuiltFloor> {
  const floor = await buildFloor(checkout, origin, blockers);
  if (floor.commit !== origin.base) await recordFloor(checkout, item, floor);
  return floor;
}

/**
 * The commit from which a session starts on top of its blockers. A session answers for every commit on its branch, so theirs
 * become one that keeps its rules, and collect puts the real ones back.
 */
export async function startOnBlockers(
  checkout: Checkout,
  origin: Origin,
  item: ItemId,
  blockers: Parameters<typeof buildFloor>[2],
): Promise<{ on: ItemId[]; from: CommitId } | undefined> {
  const { root } = checkout;
  const { base } = origin;
  const { commit, on } = await layFloor(checkout, origin, item, blockers);
  if (commit === base) return undefined;
  const { config } = await readProjectAt(root, base);
  for (const { item: blocker, tip } of on)
    await requirePublishable(root, base, config, blocker, (await readBranchWork(checkout, base, blocker, tip)).own);
  const message = bookkeepingMessage(`Carry the work on ${itemsOf(on).join(", ")}`);
  return { on: itemsOf(on), from: await commitOwn(root, `${commit}^{tree}`, [base], message) };
}

/** Where an item's own commits conflict with the default branch and its blockers' work, as they are now. */
export async function conflictsOnFloor(
  checkout: Checkout,
  origin: Origin,
  tip: CommitId,
  floor: Floor,
): Promise<readonly string[]> {
  const { root } = checkout;
  const replayer = { root, base: origin.base, committer: await requireIdentity(root, "committer") };
  const { commit } = await buildFloor(checkout, origin, floor.on);
  return (await replayBranch(replayer, commit, tip, floor.commit)).conflict?.paths ?? [];
}
