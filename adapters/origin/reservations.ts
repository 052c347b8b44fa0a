import { isDeepStrictEqual } from "node:util";
import { reservationBranch } from "../../domain/branches.ts";
import type { Request } from "../../domain/hand-off/request.ts";
import type { CommitId, ItemId, RequestId } from "../../domain/ids.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import type { HandBackKind } from "../../domain/report.ts";
import type { WorkEnding } from "../../domain/reservation.ts";
import {
  endingToKeep,
  type Reservation,
  type ReservationState,
  renderReservation,
  reservationStateOf,
} from "../../domain/reservation.ts";
import { utcSeconds } from "../../domain/text.ts";
import { type Checkout, localPath, openCheckout } from "../git/checkout.ts";
import { fetchOrigin, type Origin } from "../git/fetch.ts";
import { git } from "../git/git.ts";
import { commitOwn, pushOwn } from "../git/own-commits.ts";
import { workPath } from "../home/request-files.ts";
import { COPY_KEY, ensureHolder, readCopyKey } from "../home/working-copies.ts";
import { removeFolder, writePrivate } from "../system/files.ts";
import { probeByReservation } from "./probe.ts";
import { readReservationTip, readStandingHandBack } from "./reservation-tips.ts";

export interface Claim {
  readonly item: ItemId;
  readonly footprint: readonly string[];
  readonly leaseMs: number;
  readonly attempt?: RequestId;
  /** Moves this person's reservation from another of their checkouts. Never another person's. */
  readonly takeOver?: boolean;
  /** Further conditions, judged on the very state of origin that the claim is then swapped against. */
  readonly require?: (origin: Origin) => Promise<void>;
  /** Is told the claim's commit before it is pushed, so that a claimant that dies can know it again. */
  readonly remember?: (commit: CommitId) => Promise<void>;
}

interface Release {
  readonly item: ItemId;
  /** The blob of the item's record on origin's default branch. */
  readonly record: string | undefined;
  readonly handBack?: HandBackKind;
  readonly takeOver?: boolean;
}

export interface PushedReservation {
  readonly commit: CommitId;
  readonly reservation: Reservation;
}

const MAX_RACES = 5;

export function requireAvailable(standing: ReservationState, item: ItemId, takeOver = false): void {
  if (standing.is === "held") throw refusal("item-held", { item, until: utcSeconds(standing.until) });
  if (standing.is === "my-other-copy" && !takeOver)
    throw refusal("held-by-other-copy", { item, until: utcSeconds(standing.until) });
}

/** Takes or renews the reservation. Each renewal is a fresh claim, and never ends sooner than the one before. */
export async function claimReservation(
  checkout: Checkout,
  { item, footprint, leaseMs, takeOver, require, remember, attempt }: Claim,
): Promise<PushedReservation> {
  const me = await ensureHolder(checkout.root);
  return retryOnPushRace(checkout, item, async (origin) => {
    const now = new Date();
    const tip = await readReservationTip(checkout.root, origin, item);
    const standing = reservationStateOf(tip, me, now);
    requireAvailable(standing, item, takeOver);
    await require?.(origin);
    const expiresAt = new Date(
      Math.max(now.getTime() + leaseMs, standing.is === "free" ? 0 : standing.until.getTime()),
    );
    const reservation = { ...me, item, footprint, claimedAt: now, expiresAt, isReleased: false };
    const claimedFor = attempt ?? (standing.is === "free" ? undefined : tip?.reservation?.attempt);
    return pushReservation(
      checkout,
      origin,
      { ...reservation, attempt: claimedFor, ending: endingToKeep(tip) },
      remember,
    );
  });
}

/** Releases this checkout's reservation. Gives undefined when there is none to release. */
export async function releaseReservation(
  checkout: Checkout,
  { item, record, handBack: kind, takeOver }: Release,
): Promise<PushedReservation | undefined> {
  const me = await ensureHolder(checkout.root);
  return retryOnPushRace(checkout, item, async (origin) => {
    const now = new Date();
    const tip = await readReservationTip(checkout.root, origin, item);
    requireAvailable(reservationStateOf(tip, me, now), item, takeOver);
    const held = tip?.reservation;
    if (!held || held.isReleased || held.holder !== me.holder) return undefined;
    const handBack =
      kind && record ? { kind, record } : await readStandingHandBack(checkout.root, origin, item, record);
    const expiresAt = new Date(Math.max(now.getTime(), held.claimedAt.getTime()));
    return pushReservation(checkout, origin, { ...held, ...me, expiresAt, isReleased: true, handBack });
  });
}

/** Tells every machine what became of the item's work, or takes that back. A drop also frees the item. */
export async function recordEnding(checkout: Checkout, item: ItemId, ending: WorkEnding | undefined): Promise<void> {
  const me = await ensureHolder(checkout.root);
  await retryOnPushRace(checkout, item, async (origin) => {
    const now = new Date();
    const tip = await readReservationTip(checkout.root, origin, item);
    const standing = reservationStateOf(tip, me, now);
    requireAvailable(standing, item);
    if (isDeepStrictEqual(tip?.reservation?.ending, ending)) return;
    const footprint = tip?.reservation?.footprint ?? [];
    const free = {
      ...me,
      item,
      footprint,
      claimedAt: now,
      expiresAt: now,
      isReleased: true,
      handBack: tip?.reservation?.handBack,
    };
    const held = standing.is === "mine" && ending?.is !== "dropped" ? tip?.reservation : undefined;
    await pushReservation(checkout, origin, { ...(held ?? free), ending });
  });
}

/** The fast-forward push is the compare-and-swap. When another's got there first, the act is judged again. */
async function retryOnPushRace<Result>(
  checkout: Checkout,
  item: ItemId,
  act: (origin: Origin) => Promise<Result>,
): Promise<Result> {
  const branch = reservationBranch(item);
  let origin = await fetchOrigin(checkout);
  for (let race = 1; ; race++) {
    try {
      return await act(origin);
    } catch (error) {
      if (!isRefusal(error, "push-refused") || race === MAX_RACES) throw error;
      const judged = origin.branches.get(branch);
      origin = await fetchOrigin(checkout);
      if (origin.branches.get(branch) === judged) throw error;
    }
  }
}

async function pushReservation(
  checkout: Checkout,
  origin: Origin,
  reservation: Reservation,
  remember?: Claim["remember"],
): Promise<PushedReservation> {
  const branch = reservationBranch(reservation.item);
  const parent = origin.branches.get(branch);
  const emptyTree = await git(checkout.root, ["hash-object", "-w", "-t", "tree", "/dev/null"]);
  const commit = await commitOwn(checkout.root, emptyTree, parent ? [parent] : [], renderReservation(reservation));
  return { commit: await probeByReservation(checkout, pushOwn(checkout, commit, branch, remember)), reservation };
}

/** Releases on a workflow's way out, to which it is no fault that the item is another's by now. */
export async function releaseForRequest(request: Request, what: Release): Promise<void> {
  const isSameCopy = async (): Promise<boolean> => (await readCopyKey(request.checkout)) === request.copyKey;
  const standIn = workPath(request.id, "standIn");
  const releaseIn = async (root: string): Promise<unknown> => releaseReservation(await openCheckout(root), what);
  const viaStandIn = async (): Promise<unknown> => releaseIn(await standInFor(request, standIn));
  // The checkout can also go while it is in use.
  const ifGone = async (error: unknown): Promise<unknown> =>
    (await isSameCopy()) ? Promise.reject(error) : viaStandIn();
  try {
    await ((await isSameCopy()) ? releaseIn(request.checkout).catch(ifGone) : viaStandIn());
  } catch (error) {
    if (!isRefusal(error, "item-held", "held-by-other-copy")) throw error;
  } finally {
    await removeFolder(standIn);
  }
}

/** An empty repository that speaks for a checkout which has been deleted, cleaned or cloned again. */
async function standInFor({ originUrl, copyKey }: Request, folder: string): Promise<string> {
  await removeFolder(folder);
  await writePrivate(localPath(folder, ...COPY_KEY), `${copyKey}\n`);
  await git(folder, ["init"]);
  await git(folder, ["remote", "add", "--", "origin", originUrl]);
  return folder;
}
