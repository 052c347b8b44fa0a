import * as z from "zod";
import { reservationBranch } from "../../domain/branches.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import {
  backdated,
  isFutureDated,
  parseReservation,
  type Reservation,
  type ReservationTip,
  type StandingHandBack,
} from "../../domain/reservation.ts";
import { type Cache, NO_CACHE } from "../git/cache.ts";
import { localPath, writableLocalPath } from "../git/checkout.ts";
import { readCommitTexts, readLastCommits } from "../git/commits.ts";
import type { Origin } from "../git/fetch.ts";
import { readStored, writeStored } from "../system/files.ts";

const LOOK_BACK_COMMITS = 200;

/** When this checkout first saw each claim that was dated in its future. */
const FIRST_SEEN = ["reservation", "first-seen.json"];
const FirstSeen = z.record(z.string(), z.iso.datetime());

/** The last commit of each item's reservation branch, where it has one. */
export async function readReservationTips(
  root: string,
  origin: Origin,
  items: readonly ItemId[],
  cache: Cache = NO_CACHE,
): Promise<Map<ItemId, ReservationTip>> {
  const tips = items.flatMap((item) => {
    const commit = origin.branches.get(reservationBranch(item));
    return commit ? [{ item, commit }] : [];
  });
  const keyOf = ({ item, commit }: (typeof tips)[number]): string => `${commit} ${item}`;
  const read = await cache("reservations", tips, keyOf, async (unseen) => {
    const commits = await readCommitTexts(
      root,
      unseen.map(({ commit }) => commit),
    );
    return unseen.map(({ item }, index) => {
      const { message = "", committedAt = 0 } = commits[index] ?? {};
      return { reservation: parseReservation(message, item), committedAt };
    });
  });
  const now = new Date();
  const seen = (await readStored(localPath(root, ...FIRST_SEEN), FirstSeen)) ?? {};
  const result = new Map<ItemId, ReservationTip>();
  for (const [index, { item, commit }] of tips.entries()) {
    const { reservation, committedAt = 0 } = read[index] ?? {};
    const tip = { reservation: reservation && withDates(reservation), committedAt: new Date(committedAt) };
    if (!seen[commit] && !tip.reservation?.isReleased && isFutureDated(tip, now)) {
      seen[commit] = now.toISOString();
      await writeStored(await writableLocalPath(root, ...FIRST_SEEN), seen);
    }
    const seenAt = seen[commit];
    result.set(item, seenAt ? backdated(tip, new Date(seenAt)) : tip);
  }
  return result;
}

/** The cache gives its times back as text. */
function withDates(reservation: Reservation): Reservation {
  return { ...reservation, claimedAt: new Date(reservation.claimedAt), expiresAt: new Date(reservation.expiresAt) };
}

export async function readReservationTip(
  root: string,
  origin: Origin,
  item: ItemId,
): Promise<ReservationTip | undefined> {
  return (await readReservationTips(root, origin, [item])).get(item);
}

/** The hand-back of the last release, while the record still has the blob that it names. Claims since then do not lift it. */
export async function readStandingHandBack(
  root: string,
  origin: Origin,
  item: ItemId,
  record: string | undefined,
): Promise<StandingHandBack | undefined> {
  const tip: CommitId | undefined = origin.branches.get(reservationBranch(item));
  if (!tip) return undefined;
  const acts = await readLastCommits(root, tip, LOOK_BACK_COMMITS);
  const handBack = acts
    .map(({ message }) => parseReservation(message, item))
    .findLast((act) => act?.isReleased)?.handBack;
  return handBack?.record === record ? handBack : undefined;
}
