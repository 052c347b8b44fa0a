import { reservationBranch } from "../../domain/branches.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { parseReservation, type ReservationTip, type StandingHandBack } from "../../domain/reservation.ts";
import { readCommitTexts, readLastCommits } from "../git/commits.ts";
import type { Origin } from "../git/fetch.ts";

const LOOK_BACK_COMMITS = 200;

/** The last commit of each item's reservation branch, where it has one. */
export async function readReservationTips(
  root: string,
  origin: Origin,
  items: readonly ItemId[],
): Promise<Map<ItemId, ReservationTip>> {
  const tips = items.flatMap((item) => {
    const commit = origin.branches.get(reservationBranch(item));
    return commit ? [{ item, commit }] : [];
  });
  const commits = await readCommitTexts(
    root,
    tips.map(({ commit }) => commit),
  );
  return new Map(
    tips.map(({ item }, index) => {
      const { message = "", committedAt = 0 } = commits[index] ?? {};
      return [item, { reservation: parseReservation(message, item), committedAt: new Date(committedAt) }];
    }),
  );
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
