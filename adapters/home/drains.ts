import * as z from "zod";
import { DrainSurvey, DrainTurn } from "../../domain/drain/progress.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import type { CommitId, ItemId, RequestId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { namesIn, readStored, writePrivate, writeStored } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { attemptsFrom, readAttempt } from "./attempts.ts";
import { requestPath, stepFiles } from "./request-files.ts";
import { readRequest } from "./requests.ts";

/** The person's last word. A signal only says to look here. */
const DrainControl = z.object({ word: z.enum(["pause", "resume", "stop"]), resumedAt: z.string().optional() });

export const drainFiles = stepFiles({ survey: DrainSurvey, control: DrainControl });

export async function readSurvey(id: RequestId): Promise<DrainSurvey> {
  const survey = await drainFiles.read(id, "survey");
  if (!survey) throw refusal("no-drain", { which: "record of that drain" });
  return survey;
}

export async function writeTurn(id: RequestId, number: number, turn: DrainTurn): Promise<void> {
  await writeStored(requestPath(id, "turns", `${number}.json`), turn);
}

export async function readTurn(id: RequestId, number: number): Promise<DrainTurn | undefined> {
  return readStored(requestPath(id, "turns", `${number}.json`), DrainTurn);
}

/** By number, in order. */
export async function readTurns(id: RequestId): Promise<Map<number, DrainTurn>> {
  const names = await namesIn(requestPath(id, "turns"));
  const numbers = names
    .flatMap((name) => /^(\d+)\.json$/.exec(name)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => a - b);
  const turns = new Map<number, DrainTurn>();
  for (const number of numbers) {
    const turn = await readTurn(id, number);
    if (turn) turns.set(number, turn);
  }
  return turns;
}

export async function rememberClaim(id: RequestId, item: ItemId, commit: CommitId): Promise<void> {
  await writePrivate(requestPath(id, "claims", item, commit), "");
}

/** The requests of all the hand-offs that the drain has started for the item. */
export async function attemptsAt(item: ItemId, turns: ReadonlyMap<number, DrainTurn>): Promise<RequestId[]> {
  const children = [...turns.values()].flatMap(({ taking }) =>
    taking?.is === "sent" && taking.item === item ? [taking.request] : [],
  );
  return (await Promise.all(children.map(attemptsFrom))).flat();
}

/** The same for all of its items. */
export async function sendsOf(turns: ReadonlyMap<number, DrainTurn>): Promise<SendRequest[]> {
  const firsts = [...turns.values()].flatMap(({ taking }) => (taking?.is === "sent" ? [taking.request] : []));
  const requests = await Promise.all((await Promise.all(firsts.map(attemptsFrom))).flat().map(readRequest));
  return requests.filter((request) => request?.kind === "send");
}

/** The reservation commits that the drain, or a hand-off of its, has made for the item. */
export async function claimsOf(id: RequestId, item: ItemId, turns: ReadonlyMap<number, DrainTurn>): Promise<string[]> {
  const theirs = await Promise.all((await attemptsAt(item, turns)).map(readAttempt));
  return [
    ...(await namesIn(requestPath(id, "claims", item))),
    ...theirs.flatMap(({ reservation }) => reservation?.commit ?? []),
  ];
}

export function withTurnsLock<Result>(id: RequestId, work: () => Promise<Result>): Promise<Result> {
  return withLock(requestPath(id, "turns"), work);
}
