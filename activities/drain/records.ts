import * as z from "zod";
import { Taking } from "../../domain/drain/progress.ts";
import type { Limit } from "../../domain/drain/summary.ts";
import { StoredReason } from "../../domain/hand-off/progress.ts";
import type { DrainRequest } from "../../domain/hand-off/request.ts";
import { CommitId, ItemId, type RequestId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { readStep } from "../hand-off/step-files.ts";
import { requestPath } from "../home/requests.ts";
import { namesIn, readStored, writePrivate, writeStored } from "../system/files.ts";

// What a drain keeps in its request's folder. Its summary is made from these.

/** The backlog as the verb found it. The drain takes no issue that is not eligible here, and judges each again first. */
export const Survey = z.object({
  loosened: z.array(z.string()),
  dispositions: z.array(z.object({ id: ItemId, outcome: z.string(), rule: z.string(), reason: z.string() })),
  /** Each eligible issue's reservation tip. One that has moved since means that someone else has been at it. */
  reservations: z.record(z.string(), CommitId),
  strays: z.array(z.object({ path: z.string(), id: z.string().nullable(), problem: z.string() })).optional(),
});
export type Survey = z.infer<typeof Survey>;

/** The person's last word. A signal only says to look here. */
const Control = z.object({ word: z.enum(["pause", "resume", "stop"]) });
export type Control = z.infer<typeof Control>["word"];

/** `taking` is missing while the turn is under way, so that a second run of it comes back to the same issue. */
export const Turn = z.object({
  item: ItemId,
  /** How often it has been begun, not counting the tries that the set-up was to blame for. */
  tries: z.int().optional(),
  taking: Taking.optional(),
  isPutBack: z.boolean().optional(),
  putBackFor: StoredReason.optional(),
});
export type Turn = z.infer<typeof Turn>;

export async function writeSurvey(id: RequestId, survey: Survey): Promise<void> {
  await writeStored(requestPath(id, "survey.json"), survey);
}

export async function readSurvey(id: RequestId): Promise<Survey> {
  const survey = await readStored(requestPath(id, "survey.json"), Survey);
  if (!survey) throw refusal("no-drain", { which: "record of that drain" });
  return survey;
}

export async function writeControl(id: RequestId, word: Control): Promise<void> {
  await writeStored(requestPath(id, "control.json"), { word });
}

export async function readControl(id: RequestId): Promise<Control | undefined> {
  return (await readStored(requestPath(id, "control.json"), Control))?.word;
}

export async function writeTurn(id: RequestId, number: number, turn: Turn): Promise<void> {
  await writeStored(requestPath(id, "turns", `${number}.json`), turn);
}

export async function readTurn(id: RequestId, number: number): Promise<Turn | undefined> {
  return readStored(requestPath(id, "turns", `${number}.json`), Turn);
}

/** By number, in order. */
export async function readTurns(id: RequestId): Promise<Map<number, Turn>> {
  const names = await namesIn(requestPath(id, "turns"));
  const numbers = names
    .flatMap((name) => /^(\d+)\.json$/.exec(name)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => a - b);
  const turns = new Map<number, Turn>();
  for (const number of numbers) {
    const turn = await readTurn(id, number);
    if (turn) turns.set(number, turn);
  }
  return turns;
}

/** Each issue's latest turn. It has another after it has waited, or been put back. */
export function lastTurns(turns: ReadonlyMap<number, Turn>): Map<ItemId, Turn & { number: number }> {
  return new Map([...turns].map(([number, turn]) => [turn.item, { ...turn, number }]));
}

/** What the drain has done with each issue that it has come to. */
export function takingsOf(turns: ReadonlyMap<number, Turn>): Map<ItemId, Taking> {
  return new Map(
    [...lastTurns(turns)].flatMap(([item, { taking, isPutBack }]) =>
      taking && !isPutBack ? [[item, taking] as const] : [],
    ),
  );
}

export function limitReached({ max, until }: DrainRequest, turns: ReadonlyMap<number, Turn>): Limit | undefined {
  const sent = [...takingsOf(turns).values()].filter(({ is }) => is === "sent").length;
  if (sent >= (max ?? Infinity)) return "--max";
  return until !== null && Date.now() >= Date.parse(until) ? "--for" : undefined;
}

/** The eligible issues that the drain may yet take, in order: those it has not come to, and those that wait. */
export function candidatesOf(request: DrainRequest, survey: Survey, turns: ReadonlyMap<number, Turn>): ItemId[] {
  if (limitReached(request, turns)) return [];
  const takings = takingsOf(turns);
  const isUndecided = (id: ItemId): boolean => (takings.get(id)?.is ?? "waiting") === "waiting";
  return survey.dispositions.flatMap(({ id, outcome }) => (outcome === "eligible" && isUndecided(id) ? [id] : []));
}

export async function rememberClaim(id: RequestId, item: ItemId, commit: CommitId): Promise<void> {
  await writePrivate(requestPath(id, "claims", item, commit), "");
}

/** The requests of one hand-off: its first, and each that followed a failed gate. */
export async function attemptsFrom(first: RequestId): Promise<RequestId[]> {
  const next = await readStep(first, "next");
  return [first, ...(next ? await attemptsFrom(next.request) : [])];
}

/** The requests of all the hand-offs that the drain has started for the item. */
export async function attemptsAt(item: ItemId, turns: ReadonlyMap<number, Turn>): Promise<RequestId[]> {
  const children = [...turns.values()].flatMap(({ taking }) =>
    taking?.is === "sent" && taking.item === item ? [taking.request] : [],
  );
  return (await Promise.all(children.map(attemptsFrom))).flat();
}

/** The reservation commits that the drain, or a hand-off of its, has made for the item. */
export async function claimsOf(id: RequestId, item: ItemId, turns: ReadonlyMap<number, Turn>): Promise<string[]> {
  const theirs = await Promise.all((await attemptsAt(item, turns)).map((child) => readStep(child, "reservation")));
  return [...(await namesIn(requestPath(id, "claims", item))), ...theirs.flatMap((step) => step?.commit ?? [])];
}
