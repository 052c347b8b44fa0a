import type { Checkout } from "../../adapters/git/checkout.ts";
import { readStoredReason } from "../../adapters/home/request-files.ts";
import { readRequest } from "../../adapters/home/requests.ts";
import { readReviews, type StoredReview, shipFiles, shipsOfLandings } from "../../adapters/home/ships.ts";
import { readWorkRecords } from "../../adapters/landing/work-records.ts";
import { noteOnPull } from "../../domain/hand-off/notes.ts";
import type { ShipRequest } from "../../domain/hand-off/request.ts";
import type { Row, Run } from "../../domain/hand-off/row.ts";
import { nextStep } from "../../domain/hand-off/words.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import type { ReviewStatus, ShipProgress, ShipRun } from "../../domain/ship/progress.ts";
import { mayHaveRuns } from "../../workers/client/target.ts";
import { hasForge } from "../checkout.ts";
import { onTemporal } from "../temporal.ts";

/** The public shape of `ship`, and of the `ship` field of `show`. */
export interface Ship extends Omit<ShipProgress, "request" | "reviews"> {
  readonly branch: string | null;
  /** The commit that was pushed, and the one that the hand-off built. Signing makes them differ. */
  readonly commit: CommitId | null;
  readonly landing: CommitId | null;
  readonly reviews: readonly (ReviewStatus & { findings: StoredReview["findings"]; log: string | null })[];
}

export async function newestShip(checkout: Checkout, item: ItemId): Promise<ShipRun | undefined> {
  if (!(await mayHaveRuns())) return undefined;
  return onTemporal(checkout, (temporal) => temporal.readOwnShip(item));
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
    reason: reason && ((await readStoredReason(id, reason.code)) ?? reason),
    branch: request?.branch ?? null,
    commit: request?.head ?? null,
    landing: request?.landing ?? null,
    reviews: reviews.map((review) => {
      const { findings = [], log = null } = kept.find(({ name, by }) => name === review.name && by === review.by) ?? {};
      return { ...review, findings, log };
    }),
  };
}

/** The next step for each of these rows that has passed, where origin is on a forge. */
export async function adviceToShip(checkout: Checkout, rows: readonly Row[]): Promise<Map<ItemId, string>> {
  const passed = rows.filter(({ state, reason }) => state === "passed" && !reason);
  const advice = new Map<ItemId, string>();
  if (passed.length === 0 || !(await hasForge(checkout))) return advice;
  const ships = await shipsOfRows(checkout, passed);
  const recordOf = await readWorkRecords(checkout);
  for (const { item, landing, notes } of passed) {
    const proposed = recordOf(item).pull;
    if (proposed && notes.includes(noteOnPull(proposed.url))) {
      advice.set(item, `Next: review and merge ${proposed.url}.`);
      continue;
    }
    const ship = ships.get(item);
    const pull = ship && (await shipFiles.read(ship.id, "pull"));
    advice.set(
      item,
      pull
        ? `Next: it has been shipped as ${pull.url}. Run \`abcd show ${item}\` for its reviews.`
        : `Next: review ${landing?.branch}, then run \`abcd ship ${item}\` for a pull request and its reviews, or \`abcd land ${item} --push\`.`,
    );
  }
  return advice;
}

export function shipsOfRows({ originKey }: Checkout, rows: readonly Row[]): Promise<Map<ItemId, ShipRequest>> {
  const passed = rows.filter(({ state }) => state === "passed");
  return shipsOfLandings(originKey, new Map(passed.map(({ item, landing }) => [item, landing?.commit])));
}

export interface AdvisedRow {
  readonly row: Row;
  readonly next: string;
}

export async function withAdvice(checkout: Checkout, row: Row, run?: Run): Promise<AdvisedRow> {
  return { row, next: (await adviceToShip(checkout, [row])).get(row.item) ?? nextStep(row, run) };
}
