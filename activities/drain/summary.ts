import { readSurvey, readTurns, sendsOf } from "../../adapters/home/drains.ts";
import { readRequest } from "../../adapters/home/requests.ts";
import { scheduleFiles } from "../../adapters/home/schedules.ts";
import { DrainProgress, type DrainTurn, lastTurns, limitReached, resultsOf } from "../../domain/drain/progress.ts";
import {
  countGroups,
  type DrainAccount,
  describeLead,
  summaryEntry,
  whyUnreached,
} from "../../domain/drain/summary.ts";
import type { DrainRequest } from "../../domain/hand-off/request.ts";
import { type Row, rowOf } from "../../domain/hand-off/row.ts";
import type { ItemId } from "../../domain/ids.ts";
import { totalOf } from "../../domain/usage.ts";
import { readUsages, totalsByItem } from "../hand-off/usage.ts";
import { notify } from "../notify.ts";
import { progressOf } from "./blockers.ts";

type Standings = ReadonlyMap<ItemId, { readonly row: Row; readonly isAccepted?: boolean }>;

/** What a drain has done and cost, given the rows of the issues that it has sent. */
export async function accountOf(
  progress: DrainProgress,
  turns: ReadonlyMap<number, DrainTurn>,
  rows: Standings,
): Promise<DrainAccount> {
  const { request: id, state, reason, running } = progress;
  const [{ loosened, dispositions, strays = [] }, asked, sessions] = await Promise.all([
    readSurvey(id),
    readRequest(id),
    sendsOf(turns).then(readUsages),
  ]);
  const request = asked?.kind === "drain" ? asked : undefined;
  const unreached = whyUnreached(progress, request && limitReached(request, turns));
  const [takings, latest, totalFor] = [resultsOf(turns), lastTurns(turns), totalsByItem(sessions)];
  const issues = dispositions.map((disposition) => {
    const { id: item } = disposition;
    const standing = { taking: takings.get(item), putBackFor: latest.get(item)?.putBackFor, ...rows.get(item) };
    const isRunning = running.includes(item) && state !== "stopped";
    return { ...summaryEntry(disposition, { ...standing, isRunning }, unreached), ...totalFor(item) };
  });
  return {
    state,
    reason,
    waiting: (state === "running" && progress.waiting) || null,
    budget: request?.budget ?? null,
    sessions: sessions.length,
    ...totalOf(sessions.map(({ usage }) => usage)),
    loosened,
    counts: countGroups(issues),
    issues,
    strays,
  };
}

export function hasNews({ reason }: DrainProgress, turns: ReadonlyMap<number, DrainTurn>): boolean {
  return reason !== null || [...resultsOf(turns).values()].some(({ is }) => is !== "passed-over" && is !== "waiting");
}

/** Gives the person's `notify` command the summary, as the drain ends or pauses. */
export async function tellOfDrain(request: DrainRequest, told: DrainProgress): Promise<void> {
  const progress = { ...DrainProgress.parse(told), request: request.id };
  const turns = await readTurns(request.id);
  const takings = [...resultsOf(turns)];
  // Most nights of a schedule may find nothing to do.
  if (request.schedule && !hasNews(progress, turns)) return;
  if (request.schedule && progress.state !== "paused") await scheduleFiles.write(request.schedule, "news", progress);
  await notify(request, async () => {
    const rows = new Map<ItemId, { row: Row }>();
    for (const [item, taking] of takings) {
      const own = await progressOf(taking);
      // One that ended under release 0.1.0 left no word in the home.
      if (own || !progress.running.includes(item))
        rows.set(item, { row: rowOf(item, own && { progress: own, isOpen: true }, undefined) });
    }
    const account = await accountOf(progress, turns, rows);
    return { kind: "drain", item: null, text: describeLead(account), ...account };
  });
}
