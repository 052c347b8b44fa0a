import * as z from "zod";
import { StoredReason } from "../../domain/hand-off/progress.ts";
import type { ShipRequest } from "../../domain/hand-off/request.ts";
import { CommitId, type ItemId, type RequestId } from "../../domain/ids.ts";
import { ReviewStatus } from "../../domain/ship/progress.ts";
import { namesIn, readStored, writeStored } from "../system/files.ts";
import { requestPath, stepFiles } from "./request-files.ts";
import { requestsFor } from "./requests.ts";

export const shipFiles = stepFiles({
  plan: z.object({
    /** Origin's default branch at the check. The reviewers and their commands are read from it. */
    base: CommitId,
    defaultBranch: z.string(),
    title: z.string(),
    record: z.string().optional(),
    footprint: z.array(z.string()),
    reviewers: z.array(z.string()),
    bots: z.array(z.object({ name: z.string(), needsTrigger: z.boolean() })),
  }),
  push: z.object({
    at: z.string(),
    refused: z.object({ reason: StoredReason, detail: z.string().optional() }).optional(),
  }),
  /** When the head was pushed, once origin is known to have it. */
  clock: z.object({ pushedAt: z.string() }),
  pull: z.object({ number: z.int(), url: z.string(), nodeId: z.string(), isDraft: z.boolean(), head: CommitId }),
});

/** A finished review. Its findings are a reviewer's own words, so they are kept here and never in Temporal. */
export const StoredReview = ReviewStatus.omit({ deadline: true }).extend({
  findings: z.array(z.object({ isBlocking: z.boolean(), text: z.string() })),
  log: z.string().optional(),
});
export type StoredReview = z.infer<typeof StoredReview>;

export async function storeReview(id: RequestId, review: StoredReview): Promise<void> {
  await writeStored(requestPath(id, "reviews", `${review.by}-${review.name}.json`), review);
}

export async function readReviews(id: RequestId): Promise<StoredReview[]> {
  const names = await namesIn(requestPath(id, "reviews"));
  const files = names.filter((name) => name.endsWith(".json")).sort();
  const reviews = await Promise.all(files.map((name) => readStored(requestPath(id, "reviews", name), StoredReview)));
  return reviews.flatMap((review) => review ?? []);
}

/** This home's ships of the item, oldest first. */
export async function shipsOf(originKey: string, item: ItemId): Promise<ShipRequest[]> {
  return (await requestsFor([item], ["ship"])).filter((ship) => ship.originKey === originKey);
}

/** For each item, this home's newest ship of the landing commit that is given. */
export async function shipsOfLandings(
  originKey: string,
  landings: ReadonlyMap<ItemId, CommitId | undefined>,
): Promise<Map<ItemId, ShipRequest>> {
  const ships = await requestsFor([...landings.keys()], ["ship"]);
  const wanted = ships.filter((ship) => ship.originKey === originKey && ship.landing === landings.get(ship.item));
  return new Map(wanted.map((ship) => [ship.item, ship]));
}
