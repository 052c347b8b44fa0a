import { openCheckout } from "../../adapters/git/checkout.ts";
import { readObjects } from "../../adapters/git/objects.ts";
import { workPath } from "../../adapters/home/request-files.ts";
import { readReviews, type StoredReview, shipFiles, shipsOf, storeReview } from "../../adapters/home/ships.ts";
import { readProjectAt } from "../../adapters/project/project.ts";
import { runReviewer } from "../../adapters/reviewers/run-reviewer.ts";
import { withLock } from "../../adapters/system/lock.ts";
import type { ShipRequest } from "../../domain/hand-off/request.ts";
import type { RequestId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import type { ReviewResult } from "../../domain/ship/progress.ts";
import { lookAtBot, triggerBot } from "./bots.ts";

const UNLABELLED = "its review labels no finding, and does not say that there are none";

export async function askBot({ id, checkout }: ShipRequest, name: string): Promise<void> {
  const { needsTrigger } = named((await shipFiles.require(id, "plan")).bots, name);
  if (needsTrigger) await triggerBot(await openCheckout(checkout), name, await shipFiles.require(id, "pull"));
}

export async function readBot({ id, checkout }: ShipRequest, name: string): Promise<ReviewResult> {
  named((await shipFiles.require(id, "plan")).bots, name);
  const look = await lookAtBot(await openCheckout(checkout), name, await shipFiles.require(id, "pull"));
  const seen: Pick<StoredReview, "result" | "why" | "findings"> =
    look.state === "reviewed"
      ? { result: look.verdict, why: look.verdict === "unverified" ? UNLABELLED : null, findings: look.findings }
      : { result: "not-reviewed", why: look.why, findings: [] };
  await storeReview(id, { name, by: "bot", ...seen });
  return { result: look.state === "pending" ? "waiting" : seen.result, why: seen.why };
}

/** Runs a local reviewer, unless it has answered already. Its command is the default branch's, never the work's. */
export async function review(request: ShipRequest, name: string): Promise<ReviewResult> {
  const { id, checkout: root, head } = request;
  const { base } = await shipFiles.require(id, "plan");
  const reviewer = named((await readProjectAt(root, base)).config.review.reviewers, name);
  const folder = workPath(id, "reviewers");
  const answerTo = async (ship: RequestId): Promise<StoredReview | undefined> =>
    (await readReviews(ship)).find((each) => each.by === "reviewer" && each.name === name);

  async function ask(): Promise<StoredReview> {
    const { verdict, why = null, findings, log } = await runReviewer(reviewer, { root, base, head, folder });
    const answer: StoredReview = { name, by: "reviewer", result: verdict, why, findings, log };
    if (verdict !== "unverified") return answer;
    // A reviewer that fails this time has not taken back what it found in the same work.
    // Signing gives it a new commit each time, so the trees are compared.
    const all = await shipsOf(request.originKey, request.item);
    const names = [request, ...all].map((ship) => `${ship.head}^{tree}`);
    const [tree, ...trees] = await readObjects(root, names, 0);
    const ships = all.filter((_, index) => trees[index]?.id === tree?.id);
    const earlier = (await Promise.all(ships.map((ship) => answerTo(ship.id)))).findLast(Boolean);
    return earlier?.result === "blocking" ? earlier : answer;
  }

  return withLock(workPath(id, "reviewers", name), async () => {
    const answer = (await answerTo(id)) ?? (await ask());
    await storeReview(id, answer);
    return { result: answer.result, why: answer.why };
  });
}

/** A name comes through Temporal, so it counts only if the plan has it. */
function named<Entry extends { name: string }>(entries: readonly Entry[], name: string): Entry {
  const entry = entries.find((each) => each.name === name);
  if (!entry) throw refusal("not-authorised", {});
  return entry;
}
