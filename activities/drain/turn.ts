import { claimsOf, readTurns, writeTurn } from "../../adapters/home/drains.ts";
import { releaseForRequest } from "../../adapters/origin/reservations.ts";
import { maskText } from "../../adapters/scan/text.ts";
import { cancelSignal } from "../../adapters/system/scope.ts";
import { isSetUpFault } from "../../domain/drain/outcomes.ts";
import type { DrainSurvey, DrainTurn, TurnResult } from "../../domain/drain/progress.ts";
import type { DrainRequest } from "../../domain/hand-off/request.ts";
import type { ItemId } from "../../domain/ids.ts";
import { asRefusal, withDetail } from "../../domain/refusal.ts";
import { passedBlockers } from "./blockers.ts";
import { takeIssue } from "./take.ts";

// Both are below the step's number of attempts, so that one issue cannot use them up and pause the drain.
const MOST_TRIES = 3;
/** Higher, since a computer that sleeps cuts a try short too. */
const MOST_TRIES_CUT_SHORT = 6;

/** One try at an issue. It throws to be tried again, until it has failed so often that the issue is recorded as failed. */
export async function tryTurn(
  request: DrainRequest,
  survey: DrainSurvey,
  number: number,
  turn: DrainTurn,
  maxUsd: number | undefined,
): Promise<TurnResult> {
  const { id } = request;
  const { item, tries = 0 } = turn;
  if (tries >= MOST_TRIES_CUT_SHORT)
    return failTurn(request, item, "Taking it timed out, or lost its worker, every time. Look at `abcd server logs`.");
  const turns = await readTurns(id);
  const [claims, passed] = await Promise.all([claimsOf(id, item, turns), passedBlockers(survey, turns, item)]);
  // Counted first, since a try that hangs or kills its worker cannot count itself afterwards.
  await writeTurn(id, number, { item, tries: tries + 1 });
  try {
    return await takeIssue(request, item, { claims, surveyedTip: survey.reservations[item], passed, maxUsd });
  } catch (error) {
    cancelSignal()?.throwIfAborted();
    const { reason, detail } = asRefusal(error);
    if (isSetUpFault(reason)) await writeTurn(id, number, { item, tries });
    if (isSetUpFault(reason) || tries + 1 < MOST_TRIES) throw error;
    return failTurn(request, item, withDetail(reason, detail && (await maskText(detail))).message);
  }
}

async function failTurn(request: DrainRequest, item: ItemId, why: string): Promise<TurnResult> {
  const advice = await releaseUnsent(request, item).then(
    () => "",
    () => `\nIt may still be reserved: run \`abcd release ${item}\`.`,
  );
  return { is: "failed", item, why: why + advice };
}

/** Releases an issue that the drain may have claimed, and will not send. */
export async function releaseUnsent(request: DrainRequest, item: ItemId): Promise<void> {
  const claims = await claimsOf(request.id, item, await readTurns(request.id));
  // With no claim of the drain's, a reservation from this checkout is the person's own.
  if (claims.length > 0) await releaseForRequest(request, { item, record: undefined });
}
