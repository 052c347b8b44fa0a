import type { Client } from "@temporalio/client";
import { readRequest } from "../../adapters/home/requests.ts";
import { Progress } from "../../domain/hand-off/progress.ts";
import type { HandOffRequest } from "../../domain/hand-off/request.ts";
import type { Run } from "../../domain/hand-off/row.ts";
import type { ItemId, RequestId } from "../../domain/ids.ts";
import type { Reason } from "../../domain/refusal.ts";
import {
  ATTRIBUTES,
  EVIDENCE,
  evidenceOptions,
  HAND_BACK_SIGNAL,
  HAND_OFF,
  handOffId,
  handOffOptions,
} from "../../workflows/contract.ts";
import { askFailures } from "../control-socket.ts";
import { listKeepingClosed } from "./closed-runs.ts";
import { ifAlreadyStarted, ifNotFound } from "./connection.ts";
import { canStall, type ListedRun, stallOf, withStalls } from "./stalls.ts";
import {
  cancelWorkflow,
  type Execution,
  listWorkflows,
  readWorkflow,
  signalWorkflow,
  startOnce,
  type Temporal,
} from "./workflows.ts";

/** False when the item's hand-off is running already. */
export async function startHandOff({ client, scope }: Temporal, { id, item, kind }: HandOffRequest): Promise<boolean> {
  const input = { ...scope, request: id, item, from: kind === "send" ? "check" : "collect" } as const;
  return startOnce(client, HAND_OFF, handOffOptions(input, new Date()));
}

export async function startEvidence({ client, scope }: Temporal, request: RequestId): Promise<void> {
  await client.workflow.start(EVIDENCE, evidenceOptions(scope.home, request)).catch(ifAlreadyStarted);
}

/** This home's newest run for the item. */
export async function readOwnRun({ client, scope }: Temporal, item: ItemId): Promise<Run | undefined> {
  const found = await readWorkflow(client, handOffId(scope, item), Progress);
  if (!found || !isAuthorised(found)) return undefined;
  const { description, ...run } = found;
  return { ...run, stall: canStall(run) ? await stallOf(description, run.progress.request) : undefined };
}

/** Each item's newest run on this origin, from any home that shares the server. An open run comes before a closed one. */
export async function newestRuns({ client, scope: { origin } }: Temporal, only?: ItemId): Promise<Run[]> {
  const newest = new Map<ItemId, { run: ListedRun; rank: number }>();
  for (const { startedAt, closedAt: _, ...run } of await list(client, { origin, item: only })) {
    const rank = run.isOpen ? Number.POSITIVE_INFINITY : startedAt;
    if (rank > (newest.get(run.progress.item)?.rank ?? 0)) newest.set(run.progress.item, { run, rank });
  }
  const runs = [...newest.values()].map(({ run }) => run);
  return withStalls(client, runs);
}

/** Every run of the item, or of all, that the server still keeps, oldest first. */
export async function everyRun({ client, scope: { origin } }: Temporal, item?: ItemId): Promise<Progress[]> {
  const runs = await list(client, { origin, item });
  return runs.toSorted((one, other) => one.startedAt - other.startedAt).map(({ progress }) => progress);
}

export function openRuns(client: Client, home: string): Promise<ListedRun[]> {
  return list(client, { home }, true);
}

/** Tells every open hand-off of the item to look for its report, and gives their number. */
export async function hintHandBack({ client, scope }: Temporal, item: ItemId): Promise<number> {
  const own = handOffId(scope, item);
  const signalled = [await signalWorkflow(client, own, HAND_BACK_SIGNAL)];
  for (const { workflowId } of await list(client, { origin: scope.origin, item }, true))
    if (workflowId !== own) signalled.push(await signalWorkflow(client, workflowId, HAND_BACK_SIGNAL));
  return signalled.filter(Boolean).length;
}

export function cancelHandOff({ client, scope }: Temporal, item: ItemId): Promise<void> {
  return cancelWorkflow(client, handOffId(scope, item));
}

/** The workflow id and run id of this home's newest hand-off of the item. */
export async function findExecution(
  { client, scope }: Temporal,
  item: ItemId,
): Promise<{ workflowId: string; runId: string } | undefined> {
  const { description } = (await readWorkflow(client, handOffId(scope, item), Progress)) ?? {};
  return description && { workflowId: description.workflowId, runId: description.runId };
}

async function list(
  client: Client,
  where: Partial<Record<"home" | "origin" | "item", string>>,
  onlyOpen = false,
): Promise<Execution<Progress>[]> {
  const clauses = (["home", "origin", "item"] as const).flatMap((key) =>
    where[key] ? [`${ATTRIBUTES[key].name} = '${where[key]}'`] : [],
  );
  const query = [`WorkflowType = '${HAND_OFF}'`, ...clauses, ...(onlyOpen ? ["ExecutionStatus = 'Running'"] : [])].join(
    " AND ",
  );
  const runs = onlyOpen || where.item ? listWorkflows(client, query, Progress) : listKeepingClosed(client, query);
  return (await runs).filter(isAuthorised);
}

/** False for a workflow that abcd did not start. */
function isAuthorised({ progress }: Run): boolean {
  return progress.reason?.code !== "not-authorised";
}

/** What has stalled in any repository of this home, by request. */
export async function readStalls({ client, scope }: Temporal): Promise<[RequestId, Reason][]> {
  const runs = await withStalls(client, await openRuns(client, scope.home));
  const stalls = new Map(runs.flatMap(({ progress, stall }) => (stall ? [[progress.request, stall]] : [])));
  // The worker also knows of the steps of ships, lands and drains.
  for (const { request, workflowId } of await askFailures("all")) {
    const kind = stalls.has(request) ? undefined : (await readRequest(request).catch(() => undefined))?.kind;
    if (!kind || kind === "send" || kind === "collect") continue;
    const description = await client.workflow.getHandle(workflowId).describe().catch(ifNotFound);
    const stall = description && (await stallOf(description, request));
    if (stall) stalls.set(request, stall);
  }
  return [...stalls];
}
