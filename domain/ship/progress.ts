import * as z from "zod";
import { StoredReason } from "../hand-off/progress.ts";
import { ItemId, RequestId } from "../ids.ts";
import { markdownFacts } from "../text.ts";

export const OPEN_SHIP_STATES = ["checking", "pushing", "reviewing"] as const;
const SHIP_STATES = [...OPEN_SHIP_STATES, "ready", "draft", "blocked", "stopped", "cancelled"] as const;
export type ShipState = (typeof SHIP_STATES)[number];

/** Where one bot or local reviewer stands. The findings' text stays in the home. */
export const ReviewStatus = z.object({
  name: z.string(),
  by: z.enum(["bot", "reviewer"]),
  result: z.enum(["waiting", "not-reviewed", "blocking", "advisory", "clean", "unverified"]),
  /** Why there is no verdict, in abcd's own words. */
  why: z.string().nullable(),
  deadline: z.string().nullable(),
});
export type ReviewStatus = z.infer<typeof ReviewStatus>;
export type ReviewResult = Pick<ReviewStatus, "result" | "why">;

export const ShippedPull = z.object({ number: z.int(), url: z.string(), isDraft: z.boolean() });
export type ShippedPull = z.infer<typeof ShippedPull>;

/** To follow "then". Of the forges' own programs only gh is sure to be logged in and to know the repository. */
export function howToMarkReady({ number, url }: Pick<ShippedPull, "number" | "url">): string {
  return /\/pull\/\d+$/.test(url) ? `run \`gh pr ready ${number}\`` : `mark it ready at ${url}`;
}

/** What one run of the ship workflow says of itself, in its memo and its `status` query. A stored format. */
export const ShipProgress = z.object({
  request: RequestId,
  item: ItemId,
  state: z.enum(SHIP_STATES),
  reason: StoredReason.nullable(),
  pull: ShippedPull.nullable(),
  reviews: z.array(ReviewStatus),
  notes: z.array(z.string()),
});
export type ShipProgress = z.infer<typeof ShipProgress>;

export interface ShipRun {
  readonly progress: ShipProgress;
  readonly isOpen: boolean;
}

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

export function describeReview({ name, result, why }: Pick<ReviewStatus, "name" | "result" | "why">): string {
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

const LOOK_EVERY_MS = 30_000;
/** Each look costs history, so a deadline of more than two hours spreads them out. */
const MOST_LOOKS = 240;

/** How long a ship waits for the push from the person's terminal, whose hooks may run a test suite. */
export const PUSH_DEADLINE_MS = 60 * 60_000;

export function lookEveryMs(deadlineMs: number): number {
  return Math.max(LOOK_EVERY_MS, Math.ceil(deadlineMs / MOST_LOOKS));
}
