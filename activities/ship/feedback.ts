import type { Forge } from "../../adapters/forges/forge.ts";
import { openForge } from "../../adapters/forges/registry.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import type { Origin } from "../../adapters/git/fetch.ts";
import { readReviews, shipsOf } from "../../adapters/home/ships.ts";
import { extendablePushedLanding } from "../../adapters/landing/pushed-branch.ts";
import { pushedLanding } from "../../domain/branches.ts";
import type { PullRequest } from "../../domain/forge/records.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import { FORGE_ABSENT } from "../../domain/reasons/forge.ts";
import { ifRefused } from "../../domain/refusal.ts";
import { describeFeedback } from "../../domain/review/feedback.ts";
import { pluralise } from "../../domain/text.ts";

const MOST_FINDINGS = 20;

/** The commit that was last shipped, while its branch on origin can still grow. */
export async function shippedLanding(checkout: Checkout, origin: Origin, item: ItemId): Promise<CommitId | null> {
  const branch = pushedLanding(origin, item)?.name;
  const ship = (await shipsOf(checkout.originKey, item)).findLast((each) => each.branch === branch);
  return ship && (await extendablePushedLanding(checkout, origin, item)) ? ship.landing : null;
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
    return rest > 0 ? [...lines.slice(0, MOST_FINDINGS), `Left out: ${pluralise(rest, "more finding")}.`] : lines;
  });
}

async function pullFeedback(checkout: Checkout, origin: Origin, item: ItemId): Promise<string[]> {
  const pushed = pushedLanding(origin, item);
  if (!pushed) return [];
  const read = async (forge: Forge): Promise<string[]> => {
    const pull = await forge.findOpenPull(pushed.name);
    return pull ? readPullFeedback(forge, { ...pull, head: pushed.tip }) : [];
  };
  // The branch may have been pushed by hand, by someone who does not use the forge through abcd.
  return (
    (await openForge(checkout)
      .then(read)
      .catch(ifRefused(...FORGE_ABSENT))) ?? []
  );
}

/** Collaborators' reviews and review comments, and the head's failed checks. */
export async function readPullFeedback(forge: Forge, pull: PullRequest): Promise<string[]> {
  const [reviews, comments, failedChecks] = await Promise.all([
    forge.listReviews(pull.number),
    forge.listReviewComments(pull.number),
    forge.listFailedChecks(pull),
  ]);
  return describeFeedback({ reviews, comments, failedChecks });
}
