import { type ReviewStatus, type ShipProgress, shipDetails } from "../../domain/ship/progress.ts";
import { ATTRIBUTES, firstShipProgress, type ShipInput } from "../contract.ts";
import { exposeStatus, type Status } from "../status.ts";

export type ShipStatus = Status<ShipProgress>;

export function exposeShipStatus(input: ShipInput): ShipStatus {
  return exposeStatus(firstShipProgress(input), {
    describe: shipDetails,
    attributes: (_progress, { state }) => (state ? [{ key: ATTRIBUTES.state, value: state }] : []),
  });
}

export function setReview(status: ShipStatus, review: ReviewStatus): void {
  const { reviews } = status.current;
  const known = reviews.find(({ name, by }) => name === review.name && by === review.by);
  if (known?.result === review.result && known.why === review.why) return;
  status.update({ reviews: known ? reviews.map((each) => (each === known ? review : each)) : [...reviews, review] });
}

/** The names of those whose findings block. */
export function blockersOf({ current }: ShipStatus): string[] {
  return current.reviews.filter(({ result }) => result === "blocking").map(({ name }) => name);
}
