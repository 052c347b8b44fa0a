import type { Taking } from "../../domain/drain/progress.ts";
import type { DrainRequest } from "../../domain/hand-off/request.ts";
import { refusal } from "../../domain/refusal.ts";
import { readStep } from "../hand-off/step-files.ts";
import { requestPath } from "../home/requests.ts";
import { releaseFor } from "../reservations/release-for.ts";
import { withLock } from "../system/lock.ts";
import { claimsOf, nextCandidate, readControl, readSurvey, readTurns, writeControl, writeTurn } from "./records.ts";
import { take } from "./take.ts";

/** What the workflow needs of a turn. Why an issue was left stays in the home. */
export type NextIssue = Extract<Taking, { is: "sent" }> | { readonly is: Exclude<Taking["is"], "sent"> | "exhausted" };

/** Comes to the next eligible issue. Run again with the same turn, it gives the same answer. */
async function nextIssue(request: DrainRequest, turn: number): Promise<NextIssue> {
  const { id } = request;
  if (!Number.isSafeInteger(turn) || turn < 0) throw refusal("not-authorised", {});
  return withLock(requestPath(id, "turns"), async () => {
    const [survey, turns] = await Promise.all([readSurvey(id), readTurns(id)]);
    let taking = turns.get(turn)?.taking;
    if (!taking) {
      const word = await readControl(id);
      if (word === "pause") throw refusal("drain-paused", {});
      const item = turns.get(turn)?.item ?? (word === "stop" ? undefined : nextCandidate(request, survey, turns));
      if (!item) return { is: "exhausted" };
      const claims = await claimsOf(id, item, turns);
      await writeTurn(id, turn, { item });
      taking = await take(request, item, { claims, surveyedTip: survey.reservations[item] });
      await writeTurn(id, turn, { item, taking });
    }
    return taking.is === "sent" ? taking : { is: taking.is };
  });
}

/** A fault of the machine marks no issue: one that never got a session is taken again when the drain resumes. */
async function putBack({ id }: DrainRequest, number: number): Promise<void> {
  const turn = (await readTurns(id)).get(number);
  if (turn?.taking?.is !== "sent") return;
  const launch = await readStep(turn.taking.request, "launch");
  if (!launch || launch.refused) await writeTurn(id, number, { ...turn, isPutBack: true });
}

/** Spends the request, so that no later workflow can go on with it, and releases an issue whose turn was cut short. */
async function closeDrain(request: DrainRequest): Promise<void> {
  const { id } = request;
  await writeControl(id, "stop");
  for (const [number, { item, taking }] of await readTurns(id)) {
    if (taking) continue;
    await releaseFor(request, { item, record: undefined });
    await writeTurn(id, number, { item, taking: { is: "passed-over", item, why: "The drain ended first." } });
  }
}

export const drainActivities = { nextIssue, putBack, closeDrain };
