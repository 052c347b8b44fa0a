import { pushedLanding } from "../../domain/branches.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { isRefusal } from "../../domain/refusal.ts";
import { counted } from "../../domain/text.ts";
import { growingLanding } from "../collect/pushed-landing.ts";
import { openForge } from "../forge/client.ts";
import { findOpenPull, readPullFeedback } from "../forge/pulls.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { readReviews, shipsOf } from "./records.ts";

const MOST_FINDINGS = 20;

/** The commit that was last shipped, while its branch on origin can still grow. */
export async function shippedLanding(checkout: Checkout, origin: Origin, item: ItemId): Promise<CommitId | null> {
  const branch = pushedLanding(origin.branches, item)?.name;
  const ship = (await shipsOf(checkout.originKey, item)).findLast((each) => each.branch === branch);
  return ship && (await growingLanding(checkout, origin, item)) ? ship.landing : null;
}

/** For a retry's brief: the findings that blocked `landing`, and what the open pull request has been told. Not yet scanned. */
export async function readFeedback(
  checkout: Checkout,
  origin: Origin,
  item: ItemId,
  landing: CommitId | undefined,
): Promise<string[]> {
  return [...(await blockingFindings(checkout, item, landing)), ...(await pullFeedback(checkout, origin, item))];
}

async function blockingFindings(
  { originKey }: Checkout,
  item: ItemId,
  landing: CommitId | undefined,
): Promise<string[]> {
  const ships = (await shipsOf(originKey, item)).filter((ship) => ship.landing === landing);
  const reviews = (await Promise.all(ships.map(({ id }) => readReviews(id)))).flat();
  // A later ship of the same work that ended early must not hide what an earlier one was told.
  const verdicts = reviews.filter(({ result }) => result !== "not-reviewed" && result !== "unverified");
  const newest = new Map(verdicts.map((review) => [`${review.by} ${review.name}`, review]));
  return [...newest.values()].flatMap(({ name, findings }) => {
    const lines = findings
      .filter(({ isBlocking }) => isBlocking)
      .map(({ text }) => `A blocking finding by ${name}: ${text}`);
    const rest = lines.length - MOST_FINDINGS;
    return rest > 0 ? [...lines.slice(0, MOST_FINDINGS), `Left out: ${counted(rest, "more finding")}.`] : lines;
  });
}

async function pullFeedback(checkout: Checkout, origin: Origin, item: ItemId): Promise<string[]> {
  const pushed = pushedLanding(origin.branches, item);
  if (!pushed) return [];
  try {
    const forge = await openForge(checkout);
    const pull = await findOpenPull(forge, pushed.name);
    return pull ? await readPullFeedback(forge, { ...pull, head: pushed.tip }) : [];
  } catch (error) {
    // The branch was pushed by hand, by someone who does not use GitHub through abcd.
    if (isRefusal(error, "no-forge", "gh-missing")) return [];
    throw error;
  }
}
