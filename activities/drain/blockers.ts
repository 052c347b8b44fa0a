import { attemptFiles, attemptsFrom } from "../../adapters/home/attempts.ts";
import { isSetUpFault } from "../../domain/drain/outcomes.ts";
import { type DrainSurvey, type DrainTurn, resultsOf, type TurnResult } from "../../domain/drain/progress.ts";
import type { Progress } from "../../domain/hand-off/progress.ts";
import { isOpenState } from "../../domain/hand-off/states.ts";
import type { ItemId } from "../../domain/ids.ts";

type Turns = ReadonlyMap<number, DrainTurn>;

/** What the person was last told of the hand-off that a turn started. */
export async function progressOf(taking: TurnResult | undefined): Promise<Progress | undefined> {
  const last = taking?.is === "sent" ? (await attemptsFrom(taking.request)).at(-1) : undefined;
  return last && attemptFiles.read(last, "progress");
}

/** Tells of an issue whether the drain has yet to finish with one of its blockers. */
export async function awaitsBlockers({ dispositions }: DrainSurvey, turns: Turns): Promise<(item: ItemId) => boolean> {
  const takings = resultsOf(turns);
  const blockersOf = new Map(dispositions.map(({ id, after = [] }) => [id, after]));
  const pending = new Set<ItemId>();
  for (const blocker of new Set([...blockersOf.values()].flat())) {
    const taking = takings.get(blocker);
    const progress = await progressOf(taking);
    // After a fault of the set-up, it is about to be put back.
    const isOver = progress && !isOpenState(progress.state) && !(progress.reason && isSetUpFault(progress.reason));
    if (!taking || taking.is === "waiting" || (taking.is === "sent" && !isOver)) pending.add(blocker);
  }
  return (item) => blockersOf.get(item)?.some((blocker) => pending.has(blocker)) === true;
}

/** Those of the blockers that have passed in this drain. */
export async function passedBlockers({ dispositions }: DrainSurvey, turns: Turns, item: ItemId): Promise<ItemId[]> {
  const takings = resultsOf(turns);
  const blockers = dispositions.find(({ id }) => id === item)?.after ?? [];
  const endings = await Promise.all(blockers.map((blocker) => progressOf(takings.get(blocker))));
  return blockers.filter((_, index) => endings[index]?.state === "passed");
}
