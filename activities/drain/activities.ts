import { openCheckout } from "../../adapters/git/checkout.ts";
import { fetchOrigin } from "../../adapters/git/fetch.ts";
import { attemptsFrom, readAttempt } from "../../adapters/home/attempts.ts";
import { attemptsAt, drainFiles, readSurvey, readTurns, withTurnsLock, writeTurn } from "../../adapters/home/drains.ts";
import { readRequest } from "../../adapters/home/requests.ts";
import { readItemWork } from "../../adapters/origin/taken.ts";
import { mayEndSoon, waitFor } from "../../domain/drain/overlap.ts";
import {
  candidatesOf,
  type DrainTurn,
  lastTurns,
  type TurnResult,
  type WaitingTurn,
} from "../../domain/drain/progress.ts";
import { hasSession } from "../../domain/hand-off/attempt.ts";
import { StoredReason } from "../../domain/hand-off/progress.ts";
import type { DrainRequest } from "../../domain/hand-off/request.ts";
import type { ItemId, RequestId } from "../../domain/ids.ts";
import { type Reason, refusal } from "../../domain/refusal.ts";
import { FIGURE_EVERY_MS, readAllowance, wasLimited } from "../hand-off/budget.ts";
import { readLeftovers } from "../hand-off/leftovers.ts";
import { awaitsBlockers } from "./blockers.ts";
import { readLiveWork } from "./holds.ts";
import { tellOfDrain } from "./summary.ts";
import { releaseUnsent, tryTurn } from "./turn.ts";

/** What the workflow needs of a turn. Why an issue was left stays in the home. */
type NextIssue =
  | (Extract<TurnResult, { is: "sent" }> & { readonly putBackFor?: string })
  | { readonly is: Exclude<TurnResult["is"], "sent"> }
  // These two use up no turn.
  | { readonly is: "exhausted"; readonly limit?: Reason }
  | HeldUp;

/** Every issue that remains is waiting for other work. */
export interface HeldUp {
  readonly is: "held-up";
  /** Some of that work is no running hand-off of the drain's, so it must look again. */
  readonly mayEndSoon: boolean;
  readonly afterMs?: number;
}

/** The most sessions that one drain pays for, for an issue whose host keeps letting it down. */
const MOST_SESSIONS = 3;

/** Comes to the next eligible issue. Run again with a turn that came to one, it gives the same answer. */
async function nextIssue(request: DrainRequest, number: number): Promise<NextIssue> {
  const { id } = request;
  if (!Number.isSafeInteger(number) || number < 0) throw refusal("not-authorised", {});
  return withTurnsLock(id, async () => {
    const [survey, turns] = await Promise.all([readSurvey(id), readTurns(id)]);
    let turn = turns.get(number);
    if (turn?.taking) return answerFor(turn.taking, turns);
    const word = (await drainFiles.read(id, "control"))?.word;
    if (word === "pause") throw refusal("drain-paused", {});
    const allowance = await readAllowance(id);
    if (!turn) {
      const now = new Date();
      const candidates = word === "stop" ? [] : candidatesOf(request, survey, turns);
      if (candidates.length === 0) return { is: "exhausted" };
      if (allowance.is === "no-cost") throw refusal("cost-unknown", { connector: request.connector });
      if (allowance.is === "spent") return { is: "exhausted", limit: allowance.reason };
      if (allowance.is === "wait")
        return { is: "held-up", mayEndSoon: allowance.isFigureDue, afterMs: FIGURE_EVERY_MS };
      const [waiting, isBlocked] = await Promise.all([stillWaiting(request, turns), awaitsBlockers(survey, turns)]);
      const item = candidates.find((candidate) => !waiting.has(candidate) && !isBlocked(candidate));
      if (!item) return { is: "held-up", mayEndSoon: [...waiting.values()].some((each) => mayEndSoon(each, now)) };
      turn = { item };
    }
    const taking: TurnResult =
      allowance.is === "go"
        ? await tryTurn(request, survey, number, turn, allowance.maxUsd)
        : await passOverForBudget(request, turn.item);
    await writeTurn(id, number, { item: turn.item, taking });
    return answerFor(taking, turns);
  });
}

/** For a turn that was cut short, and whose money has gone to something else since. */
async function passOverForBudget(request: DrainRequest, item: ItemId): Promise<TurnResult> {
  await releaseUnsent(request, item);
  return { is: "passed-over", item, why: "The budget no longer allowed it." };
}

function answerFor(taking: TurnResult, turns: ReadonlyMap<number, DrainTurn>): NextIssue {
  if (taking.is !== "sent") return { is: taking.is };
  const earlier = [...turns.values()].findLast(({ item, isPutBack }) => item === taking.item && isPutBack);
  return { ...taking, putBackFor: earlier?.putBackFor?.code };
}

/** The waiting issues whose paths still overlap live work. One look at origin serves them all. */
async function stillWaiting(
  { id, checkout: root }: DrainRequest,
  turns: ReadonlyMap<number, DrainTurn>,
): Promise<Map<ItemId, WaitingTurn>> {
  const waited = [...lastTurns(turns).values()].flatMap(({ number, taking }) =>
    taking?.is === "waiting" ? [{ number, taking }] : [],
  );
  const waiting = new Map<ItemId, WaitingTurn>();
  if (waited.length === 0) return waiting;
  const live = await readLiveWork(root, await fetchOrigin(await openCheckout(root)));
  for (const { number, taking } of waited) {
    const { item, footprint, behind } = taking;
    const now = waitFor(item, footprint, live, new Date());
    if (!now) continue;
    // The wait for one item is never extended, however often its reservation is renewed.
    waiting.set(item, now.behind === behind ? taking : now);
    if (now.behind !== behind) await writeTurn(id, number, { item, taking: now });
  }
  return waiting;
}

/**
 * A fault of the set-up marks no issue. It is taken again when the drain resumes, if it never got a session, or if its
 * session reported that the host had let it down, or was ended by a limit before it had done anything. Release 0.1.0 gave no reason.
 */
async function putBack({ id }: DrainRequest, number: number, reason?: Reason): Promise<void> {
  const turns = await readTurns(id);
  const turn = turns.get(number);
  if (turn?.taking?.is !== "sent") return;
  const putBackFor = StoredReason.safeParse(reason).data;
  const session = (await launchedAmong(await attemptsFrom(turn.taking.request))).at(-1);
  if (session && putBackFor?.retryAt !== undefined) {
    if (!(await wasTurnedAway(session))) return;
  } else if (session) {
    // The report is the home's own proof that the session is over.
    const wasLetDown = putBackFor?.blame === "host" && (await readAttempt(session)).report !== undefined;
    if (!wasLetDown || (await launchedAmong(await attemptsAt(turn.item, turns))).length >= MOST_SESSIONS) return;
  }
  await writeTurn(id, number, { ...turn, isPutBack: true, putBackFor });
}

/** A limit has ended the session, and it has left no work to salvage. */
async function wasTurnedAway(id: RequestId): Promise<boolean> {
  const launched = await readRequest(id);
  if (launched?.kind !== "send" || !(await wasLimited(id))) return false;
  const { item } = launched;
  const checkout = await openCheckout(launched.checkout);
  const origin = await fetchOrigin(checkout);
  const branch = (await readItemWork(checkout, origin, [item])).get(item);
  return !(await readLeftovers(checkout, origin.base, [{ item, branch, launched }]))[0];
}

/** The requests that started a session, or may have. */
async function launchedAmong(requests: readonly RequestId[]): Promise<RequestId[]> {
  const attempts = await Promise.all(requests.map(readAttempt));
  return requests.filter((_, index) => attempts[index] && hasSession(attempts[index]));
}

/** The turn's hand-off could not start, because the person's own was running. That one has the reservation now. */
async function giveWay({ id }: DrainRequest, number: number): Promise<void> {
  const turn = (await readTurns(id)).get(number);
  if (turn?.taking?.is !== "sent" || (await readAttempt(turn.taking.request)).stage !== "requested") return;
  const { item } = turn;
  await writeTurn(id, number, {
    item,
    taking: { is: "passed-over", item, why: "Your own hand-off of it was running." },
  });
}

/** Spends the request, so that no later workflow can go on with it, and releases an issue whose turn was cut short. */
async function closeDrain(request: DrainRequest): Promise<void> {
  const { id } = request;
  await drainFiles.write(id, "control", { word: "stop" });
  for (const [number, { item, taking }] of await readTurns(id)) {
    if (taking) continue;
    await releaseUnsent(request, item);
    await writeTurn(id, number, { item, taking: { is: "passed-over", item, why: "The drain ended first." } });
  }
}

export const drainActivities = { nextIssue, putBack, giveWay, closeDrain, tellOfDrain };
