import * as z from "zod";
import { StoredReason } from "../hand-off/progress.ts";
import { ItemId, RequestId } from "../ids.ts";

export const OPEN_SHIP_STATES = ["checking", "pushing", "reviewing"] as const;
const SHIP_STATES = [...OPEN_SHIP_STATES, "ready", "draft", "blocked", "stopped", "cancelled"] as const;
export type ShipState = (typeof SHIP_STATES)[number];

/** Where one bot or local reviewer stands. The findings' text stays in the home. */
export const ReviewStanding = z.object({
  name: z.string(),
  by: z.enum(["bot", "reviewer"]),
  result: z.enum(["waiting", "not-reviewed", "blocking", "advisory", "clean", "unverified"]),
  /** Why there is no verdict, in abcd's own words. */
  why: z.string().nullable(),
  deadline: z.string().nullable(),
});
export type ReviewStanding = z.infer<typeof ReviewStanding>;
export type ReviewResult = Pick<ReviewStanding, "result" | "why">;

export const ShippedPull = z.object({ number: z.int(), url: z.string(), isDraft: z.boolean() });
export type ShippedPull = z.infer<typeof ShippedPull>;

/** What one run of the ship workflow says of itself, in its memo and its `status` query. A stored format. */
export const ShipProgress = z.object({
  request: RequestId,
  item: ItemId,
  state: z.enum(SHIP_STATES),
  reason: StoredReason.nullable(),
  pull: ShippedPull.nullable(),
  reviews: z.array(ReviewStanding),
  notes: z.array(z.string()),
});
export type ShipProgress = z.infer<typeof ShipProgress>;

export interface ShipRun {
  readonly progress: ShipProgress;
  readonly isOpen: boolean;
}
