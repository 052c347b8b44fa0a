import { defineQuery, setCurrentDetails, setHandler, upsertMemo, upsertSearchAttributes } from "@temporalio/workflow";
import type { ReviewStanding, ShipProgress } from "../../domain/ship/progress.ts";
import { shipDetails } from "../../domain/ship/words.ts";
import { ATTRIBUTES, firstShipProgress, PROGRESS_MEMO, type ShipInput, STATUS_QUERY } from "../contract.ts";

export interface ShipStatus {
  readonly current: ShipProgress;
  update(change: Partial<ShipProgress>): ShipProgress;
  note(text: string): void;
  stand(review: ReviewStanding): void;
  /** The names of those whose findings block. */
  blockers(): string[];
}

/** Keeps one account of the ship, and publishes it to the `status` query, `abcd show` and the Web UI. */
export function exposeShipStatus(input: ShipInput): ShipStatus {
  let current = firstShipProgress(input);
  setHandler(defineQuery<ShipProgress>(STATUS_QUERY), () => current);
  setCurrentDetails(shipDetails(current));

  function update(change: Partial<ShipProgress>): ShipProgress {
    current = { ...current, ...change };
    upsertMemo({ [PROGRESS_MEMO]: current });
    if (change.state) upsertSearchAttributes([{ key: ATTRIBUTES.state, value: change.state }]);
    setCurrentDetails(shipDetails(current));
    return current;
  }

  return {
    get current() {
      return current;
    },
    update,
    note(text) {
      if (!current.notes.includes(text)) update({ notes: [...current.notes, text] });
    },
    stand(review) {
      const { reviews } = current;
      const known = reviews.find(({ name, by }) => name === review.name && by === review.by);
      if (known?.result === review.result && known.why === review.why) return;
      update({ reviews: known ? reviews.map((each) => (each === known ? review : each)) : [...reviews, review] });
    },
    blockers: () => current.reviews.filter(({ result }) => result === "blocking").map(({ name }) => name),
  };
}
