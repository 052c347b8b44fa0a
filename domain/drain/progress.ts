import * as z from "zod";
import { StoredReason } from "../hand-off/progress.ts";
import type { DrainRequest } from "../hand-off/request.ts";
import { CommitId, ItemId, RequestId } from "../ids.ts";

/** What a drain's workflow says of itself, in its memo and its `status` query. A stored format. */
export const DrainProgress = z.object({
  request: RequestId,
  state: z.enum(["running", "paused", "finished", "stopped"]),
  /** Why it is paused. */
  reason: StoredReason.nullable(),
  /** How many times it has asked for an issue. */
  turns: z.int(),
  resumes: z.int(),
  failuresInARow: z.int(),
  /** Nothing more will be taken: the backlog, `--max` or `--for` is used up. */
  isExhausted: z.boolean(),
  running: z.array(ItemId),
  /** Set where the budget is what is used up. */
  limit: StoredReason.optional(),
  /** A host's rate limit that it is waiting out, and how many it has met since a hand-off last got past one. */
  waiting: z.object({ until: z.string(), reason: StoredReason }).nullish(),
  limitsInARow: z.int().optional(),
  /** The value of `resumes` when the person was last told of a pause. */
  toldAt: z.int().optional(),
});
export type DrainProgress = z.infer<typeof DrainProgress>;

export type DrainSignal = "pause" | "resume" | "stop";

/** An issue whose paths overlap live work. The drain comes back to it when none does. */
export const WaitingTurn = z.object({
  is: z.literal("waiting"),
  item: ItemId,
  why: z.string(),
  footprint: z.array(z.string()),
  behind: ItemId,
  /** After this, a drain that has nothing else to do ends without it. */
  until: z.string(),
});
export type WaitingTurn = z.infer<typeof WaitingTurn>;

/** What the drain did with one eligible issue. Kept in the home, since a backlog can be larger than a payload may be. */
export const TurnResult = z.discriminatedUnion("is", [
  z.object({ is: z.literal("sent"), item: ItemId, request: RequestId }),
  z.object({ is: z.enum(["passed-over", "handed-back", "judge-failed", "failed"]), item: ItemId, why: z.string() }),
  WaitingTurn,
]);
export type TurnResult = z.infer<typeof TurnResult>;

// What a drain keeps in its request's folder. Its summary is made from these.

/** The backlog as the verb found it. The drain takes no issue that is not eligible here, and judges each again first. */
export const DrainSurvey = z.object({
  loosened: z.array(z.string()),
  dispositions: z.array(
    z.object({
      id: ItemId,
      outcome: z.string(),
      rule: z.string(),
      reason: z.string(),
      after: z.array(ItemId).optional(),
    }),
  ),
  /** Each eligible issue's reservation tip. One that has moved since means that someone else has been at it. */
  reservations: z.record(z.string(), CommitId),
  strays: z.array(z.object({ path: z.string(), id: z.string().nullable(), problem: z.string() })).optional(),
});
export type DrainSurvey = z.infer<typeof DrainSurvey>;

/** `taking` is missing while the turn is under way, so that a second run of it comes back to the same issue. */
export const DrainTurn = z.object({
  item: ItemId,
  /** How often it has been begun, not counting the tries that the set-up was to blame for. */
  tries: z.int().optional(),
  taking: TurnResult.optional(),
  isPutBack: z.boolean().optional(),
  putBackFor: StoredReason.optional(),
});
export type DrainTurn = z.infer<typeof DrainTurn>;

/** Each issue's latest turn. It has another after it has waited, or been put back. */
export function lastTurns(turns: ReadonlyMap<number, DrainTurn>): Map<ItemId, DrainTurn & { number: number }> {
  return new Map([...turns].map(([number, turn]) => [turn.item, { ...turn, number }]));
}

/** What the drain has done with each issue that it has come to. */
export function resultsOf(turns: ReadonlyMap<number, DrainTurn>): Map<ItemId, TurnResult> {
  return new Map(
    [...lastTurns(turns)].flatMap(([item, { taking, isPutBack }]) =>
      taking && !isPutBack ? [[item, taking] as const] : [],
    ),
  );
}

export function limitReached(
  { max, until }: DrainRequest,
  turns: ReadonlyMap<number, DrainTurn>,
): DrainLimit | undefined {
  const sent = [...resultsOf(turns).values()].filter(({ is }) => is === "sent").length;
  if (sent >= (max ?? Infinity)) return "--max";
  return until !== null && Date.now() >= Date.parse(until) ? "--for" : undefined;
}

/** The eligible issues that the drain may yet take, in order: those it has not come to, and those that wait. */
export function candidatesOf(
  request: DrainRequest,
  survey: DrainSurvey,
  turns: ReadonlyMap<number, DrainTurn>,
): ItemId[] {
  if (limitReached(request, turns)) return [];
  const takings = resultsOf(turns);
  const isUndecided = (id: ItemId): boolean => (takings.get(id)?.is ?? "waiting") === "waiting";
  return survey.dispositions.flatMap(({ id, outcome }) => (outcome === "eligible" && isUndecided(id) ? [id] : []));
}

export type DrainLimit = "--max" | "--for";

const JUDGEMENTS = ["take", "user-visible", "trust-rule"] as const;
export type Judgement = (typeof JUDGEMENTS)[number];

/** A judge has answered only if it succeeded and printed one of its three words, and nothing else. */
export function judgementOf(hasSucceeded: boolean, output: string): Judgement | undefined {
  return hasSucceeded ? JUDGEMENTS.find((word) => word === output.trim()) : undefined;
}
