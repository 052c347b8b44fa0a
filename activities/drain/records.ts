import * as z from "zod";
import { Taking } from "../../domain/drain/progress.ts";
import type { DrainRequest } from "../../domain/hand-off/request.ts";
import { CommitId, ItemId, type RequestId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { readStep } from "../hand-off/step-files.ts";
import { requestPath } from "../home/requests.ts";
import { namesIn, readStored, writePrivate, writeStored } from "../system/files.ts";

// What a drain keeps in its request's folder. Its summary is made from these.

/** The backlog as the verb found it. The drain takes no issue that is not eligible here, and judges each again first. */
const Survey = z.object({
  loosened: z.array(z.string()),
  dispositions: z.array(z.object({ id: ItemId, outcome: z.string(), rule: z.string(), reason: z.string() })),
  /** Each eligible issue's reservation tip. One that has moved since means that someone else has been at it. */
  reservations: z.record(z.string(), CommitId),
});
export type Survey = z.infer<typeof Survey>;

/** The person's last word. A signal only says to look here. */
const Control = z.object({ word: z.enum(["pause", "resume", "stop"]) });
export type Control = z.infer<typeof Control>["word"];

/** `taking` is missing while the turn is under way, so that a second run of it comes back to the same issue. */
const Turn = z.object({ item: ItemId, taking: Taking.optional(), isPutBack: z.boolean().optional() });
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

/** By number, in order. */
export async function readTurns(id: RequestId): Promise<Map<number, Turn>> {
  const names = await namesIn(requestPath(id, "turns"));
  const numbers = names
    .flatMap((name) => /^(\d+)\.json$/.exec(name)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => a - b);
  const turns = new Map<number, Turn>();
  for (const number of numbers) {
    const turn = await readStored(requestPath(id, "turns", `${number}.json`), Turn);
    if (turn) turns.set(number, turn);
  }
  return turns;
}

/** What the drain has done with each issue that it has decided on. */
export function takingsOf(turns: ReadonlyMap<number, Turn>): Map<ItemId, Taking> {
  return new Map(
    [...turns.values()].flatMap(({ item, taking, isPutBack }) =>
      taking && !isPutBack ? [[item, taking] as const] : [],
    ),
  );
}

/** The first eligible issue not yet decided on, within the request's limits. */
export function nextCandidate(
  { max, until }: DrainRequest,
  survey: Survey,
  turns: ReadonlyMap<number, Turn>,
): ItemId | undefined {
  const takings = takingsOf(turns);
  const sent = [...takings.values()].filter(({ is }) => is === "sent").length;
  if (sent >= (max ?? Infinity) || (until !== null && Date.now() >= Date.parse(until))) return undefined;
  return survey.dispositions.find(({ id, outcome }) => outcome === "eligible" && !takings.has(id))?.id;
}

export async function rememberClaim(id: RequestId, item: ItemId, commit: CommitId): Promise<void> {
  await writePrivate(requestPath(id, "claims", item, commit), "");
}

/** The reservation commits that the drain, or a hand-off of its, has made for the item. */
export async function claimsOf(id: RequestId, item: ItemId, turns: ReadonlyMap<number, Turn>): Promise<string[]> {
  const children = [...turns.values()].flatMap(({ taking }) =>
    taking?.is === "sent" && taking.item === item ? [taking.request] : [],
  );
  const theirs = await Promise.all(children.map((child) => readStep(child, "reservation")));
  return [...(await namesIn(requestPath(id, "claims", item))), ...theirs.flatMap((step) => step?.commit ?? [])];
}
