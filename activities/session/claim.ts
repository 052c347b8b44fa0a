import { reservationBranch } from "../../domain/branches.ts";
import { parseReservation, standingOf } from "../../domain/reservation.ts";
import { readLastCommits } from "../git/commits.ts";
import type { Origin } from "../git/fetch.ts";
import { readReservationTip } from "../reservations/tips.ts";
import type { SessionState } from "./state.ts";

export interface ClaimToday {
  /** A different holder has a live reservation. A lapsed or released one stops nothing. */
  readonly isLost: boolean;
  /** The item was claimed anew since this session's reservation, so its branch is a later attempt's. */
  readonly isSuperseded: boolean;
}

const LOOK_BACK_COMMITS = 200;

/** What has become of the reservation under which this session was sent. */
export async function claimToday(
  root: string,
  origin: Origin,
  { item, reservation }: SessionState,
): Promise<ClaimToday> {
  const tip = origin.branches.get(reservationBranch(item));
  if (!tip || !reservation) return { isLost: false, isSuperseded: false };
  const commits = await readLastCommits(root, tip, LOOK_BACK_COMMITS);
  const index = commits.findIndex(({ id }) => id === reservation);
  const [sender, ...later] =
    index === -1 ? [] : commits.slice(index).map(({ message }) => parseReservation(message, item));
  const isLost = standingOf(await readReservationTip(root, origin, item), sender, new Date()).is === "held";
  const isClaimedAnew = later.some(
    (act, at) => !act?.isReleased && (act?.holder !== sender?.holder || later[at - 1]?.isReleased),
  );
  return { isLost, isSuperseded: isLost || isClaimedAnew };
}
