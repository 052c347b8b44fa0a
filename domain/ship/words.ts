import { markdownFacts } from "../text.ts";
import type { ReviewStanding, ShipProgress, ShipState } from "./progress.ts";

export const SHIP_MEANING: Readonly<Record<ShipState, string>> = {
  checking: "checking that the work may be shipped",
  pushing: "waiting for `abcd ship` to push from your terminal",
  reviewing: "waiting for reviews",
  ready: "the pull request is ready for review",
  draft: "the pull request stays a draft, as you asked",
  blocked: "a review has blocking findings",
  stopped: "it stopped early",
  cancelled: "you cancelled it",
};

export function describeReview({ name, result, why }: Pick<ReviewStanding, "name" | "result" | "why">): string {
  return `${name}: ${result.replace("-", " ")}${why ? ` (${why})` : ""}`;
}

/** A ship as Markdown, for the Temporal Web UI. */
export function shipDetails({ item, state, pull, reviews, reason }: ShipProgress): string {
  const lines = {
    Item: item,
    State: `${state}, ${SHIP_MEANING[state]}`,
    "Pull request": pull?.url,
    Reviews: reviews.map(describeReview).join("; "),
    Why: reason?.message,
    Next: reason?.fix,
  };
  return markdownFacts(lines);
}
