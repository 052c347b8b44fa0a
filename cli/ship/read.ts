import type { Checkout } from "../../activities/git/checkout.ts";
import { readKeptReason, readRequest } from "../../activities/home/requests.ts";
import { type KeptReview, readReviews } from "../../activities/ship/records.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import type { ReviewStanding, ShipProgress, ShipRun } from "../../domain/ship/progress.ts";
import { ownShip } from "../../workers/ships.ts";
import { mayHaveRuns } from "../../workers/target.ts";
import { withTemporal } from "../../workers/temporal.ts";
import { note } from "../output.ts";

/** The public shape of `ship`, and of the `ship` field of `show`. */
export interface Ship extends Omit<ShipProgress, "request" | "reviews"> {
  readonly branch: string | null;
  /** The commit that was pushed, and the one that the hand-off built. Signing makes them differ. */
  readonly commit: CommitId | null;
  readonly landing: CommitId | null;
  readonly reviews: readonly (ReviewStanding & { findings: KeptReview["findings"]; log: string | null })[];
}

export async function newestShip(checkout: Checkout, item: ItemId): Promise<ShipRun | undefined> {
  if (!(await mayHaveRuns())) return undefined;
  return withTemporal(checkout, { say: note }, (temporal) => ownShip(temporal, item));
}

/** A ship holds the reservation and the landing branch. */
export async function requireNotShipping(checkout: Checkout, item: ItemId): Promise<void> {
  if ((await newestShip(checkout, item))?.isOpen) throw refusal("still-shipping", { item });
}

/** The ship, with what only the home keeps: the findings, and the detail of its reason. */
export async function detailedShip({ progress }: ShipRun): Promise<Ship> {
  const { request: id, reason, reviews, ...rest } = progress;
  const [recorded, kept] = await Promise.all([readRequest(id), readReviews(id)]);
  const request = recorded?.kind === "ship" ? recorded : undefined;
  return {
    ...rest,
    reason: reason && ((await readKeptReason(id, reason.code)) ?? reason),
    branch: request?.branch ?? null,
    commit: request?.head ?? null,
    landing: request?.landing ?? null,
    reviews: reviews.map((review) => {
      const { findings = [], log = null } = kept.find(({ name, by }) => name === review.name && by === review.by) ?? {};
      return { ...review, findings, log };
    }),
  };
}
