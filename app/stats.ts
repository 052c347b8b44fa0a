import { readUsages } from "../activities/hand-off/usage.ts";
import { readFlakes } from "../adapters/gates/flakes.ts";
import type { Checkout } from "../adapters/git/checkout.ts";
import { readAttempt } from "../adapters/home/attempts.ts";
import { requestsFor } from "../adapters/home/requests.ts";
import { readPulledAttempts } from "../adapters/sync/pulled.ts";
import type { Progress } from "../domain/hand-off/progress.ts";
import { hasEnded } from "../domain/hand-off/states.ts";
import { type CountedAttempt, type Stats, statsOf } from "../domain/stats.ts";
import { DAY_MS } from "../domain/sync.ts";
import { requireHandOffs } from "./rows/hand-offs.ts";
import { onTemporal } from "./temporal.ts";
import { ui } from "./ui.ts";

/** What came of the attempts that this home has made in the repository, and those that other machines have synced. */
export async function readStats(checkout: Checkout, since: Date | undefined): Promise<Stats> {
  const from = since?.toISOString() ?? "";
  const records = await readPulledAttempts(checkout);
  if (records.includes(undefined)) ui.note("Another machine's record of hand-offs fails its checks, and is left out.");
  const others = records.filter((record) => record !== undefined);
  const attempts = [...(await readAttempts(checkout)).all, ...others.flat()].filter(
    ({ startedAt }) => startedAt >= from,
  );
  const flakes = (await readFlakes(checkout)).flatMap(({ at, gate }) => (at >= from ? [gate] : []));
  return { since: from || null, otherMachines: others.length, ...statsOf(attempts, flakes) };
}

/** This home's attempts, with the ids of those that have ended, and of those whose runs Temporal no longer keeps. */
export async function readAttempts(
  checkout: Checkout,
): Promise<{ all: CountedAttempt[]; finished: Set<string>; unknown: Set<string>; hasSent: boolean }> {
  const requests = (await requestsFor("all", ["send"])).filter(({ originKey }) => originKey === checkout.originKey);
  const [handOffs, runs] =
    requests.length > 0
      ? [await requireHandOffs(checkout), await onTemporal(checkout, (temporal) => temporal.everyRun())]
      : [[], []];
  const rows = new Map(handOffs.map(({ row }) => [row.item, row]));
  const runsOf = new Map<string | null, Progress[]>();
  for (const run of runs) runsOf.set(run.attempt, [...(runsOf.get(run.attempt) ?? []), run]);
  const sessions = await readUsages(requests);
  const usages = new Map(sessions.map(({ request, usage }) => [request.id, usage]));
  const last = new Map(sessions.map(({ request }) => [request.item, request.id]));

  const [all, finished, unknown]: [CountedAttempt[], Set<string>, Set<string>] = [[], new Set(), new Set()];
  for (const { id, item, createdAt } of requests) {
    const { plan, launch } = await readAttempt(id);
    if (!plan) continue;
    const own = runsOf.get(id) ?? [];
    const [ending] = own.filter(({ state }) => hasEnded(state));
    const report = own.find((run) => run.report)?.report;
    const tookMs = launch && report ? Date.parse(report.finishedAt) - Date.parse(launch.startedAt) : undefined;
    if (ending) finished.add(id);
    if (own.length === 0 && Date.now() - Date.parse(createdAt) > DAY_MS) unknown.add(id);
    all.push({
      id,
      startedAt: createdAt,
      item,
      connector: plan.connector,
      usage: usages.get(id),
      hasPassed: own.some(({ state }) => state === "passed"),
      failure:
        ending?.state === "cancelled" || ending?.reason?.retryAt !== undefined ? undefined : ending?.reason?.code,
      // The report's time is in whole seconds, and by the session's clock.
      secondsToReport: tookMs === undefined ? undefined : Math.max(0, Math.round(tookMs / 1000)),
      fate: last.get(item) === id ? rows.get(item)?.state : undefined,
    });
  }
  return { all, finished, unknown, hasSent: requests.length > 0 };
}
