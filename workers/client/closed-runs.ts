import type { Client } from "@temporalio/client";
import { LRUCache } from "lru-cache";
import { Progress } from "../../domain/hand-off/progress.ts";
import { type Execution, listWorkflows } from "./workflows.ts";

// The server takes far longer to list a run than to count it, and a run that has closed never changes. So the worker keeps
// the closed ones. It lists only the rest, and a count tells whether any that it keeps has expired, or was listed late.

interface Kept {
  /** These are all the runs that had closed before this time. */
  readonly before: number;
  readonly runs: readonly Execution<Progress>[];
}

const keptFor = new WeakMap<Client, LRUCache<string, Kept>>();
/** Visibility lags behind the runs. */
const SETTLES_IN_MS = 2_000;

/** What `listWorkflows` would give for a query for hand-offs, in any order. */
export async function listKeepingClosed(client: Client, query: string): Promise<Execution<Progress>[]> {
  const byQuery = keptFor.get(client) ?? new LRUCache({ max: 10, ttl: 30 * 60_000, ttlAutopurge: true });
  keptFor.set(client, byQuery);
  const before = Date.now() - SETTLES_IN_MS;
  const kept = byQuery.get(query);
  const runs = (kept && (await listSince(client, query, kept))) ?? (await listWorkflows(client, query, Progress));
  byQuery.set(query, { before, runs: runs.filter(({ closedAt = Infinity }) => closedAt < before) });
  return runs;
}

/** Undefined where the server's earlier runs are no longer those that were kept. */
async function listSince(client: Client, query: string, kept: Kept): Promise<Execution<Progress>[] | undefined> {
  const time = new Date(kept.before).toISOString();
  const { count } = await client.workflow.count(`${query} AND CloseTime < '${time}'`);
  if (count !== kept.runs.length) return undefined;
  const rest = `${query} AND (ExecutionStatus = 'Running' OR CloseTime >= '${time}')`;
  return [...(await listWorkflows(client, rest, Progress)), ...kept.runs];
}
