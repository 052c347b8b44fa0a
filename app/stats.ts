import { readUsages } from "../activities/hand-off/usage.ts";
import { readFlakes } from "../adapters/gates/flakes.ts";
import type { Checkout } from "../adapters/git/checkout.ts";
import { readAttempt } from "../adapters/home/attempts.ts";
import { requestsFor } from "../adapters/home/requests.ts";
import type { Progress } from "../domain/hand-off/progress.ts";
import { hasEnded } from "../domain/hand-off/states.ts";
import { type CountedAttempt, type Stats, statsOf } from "../domain/stats.ts";
import { everyRun } from "../workers/client/hand-offs.ts";
import { requireHandOffs } from "./rows/hand-offs.ts";
import { onTemporal } from "./temporal.ts";

/** What came of the attempts that this home has made in the repository. */
export async function readStats(checkout: Checkout, since: Date | undefined): Promise<Stats> {
  const from = since?.toISOString() ?? "";
  const requests = (await requestsFor("all", ["send"])).filter(
    ({ originKey, createdAt }) => originKey === checkout.originKey && createdAt >= from,
  );
  const [handOffs, runs] =
    requests.length > 0
      ? [
          await requireHandOffs(checkout),
          await onTemporal(checkout, ({ client, scope }) => everyRun(client, scope.origin)),
        ]
      : [[], []];
  const rows = new Map(handOffs.map(({ row }) => [row.item, row]));
  const runsOf = new Map<string | null, Progress[]>();
  for (const run of runs) runsOf.set(run.attempt, [...(runsOf.get(run.attempt) ?? []), run]);
  const sessions = await readUsages(requests);
  const usages = new Map(sessions.map(({ request, usage }) => [request.id, usage]));
  const last = new Map(sessions.map(({ request }) => [request.item, request.id]));

  const attempts: CountedAttempt[] = [];
  for (const { id, item } of requests) {
    const { plan, launch } = await readAttempt(id);
    if (!plan) continue;
    const own = runsOf.get(id) ?? [];
    const [ending] = own.filter(({ state }) => hasEnded(state));
    const report = own.find((run) => run.report)?.report;
    const tookMs = launch && report ? Date.parse(report.finishedAt) - Date.parse(launch.startedAt) : undefined;
    attempts.push({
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
  const flakes = (await readFlakes(checkout)).flatMap(({ at, gate }) => (at >= from ? [gate] : []));
  return { since: from || null, ...statsOf(attempts, flakes) };
}
