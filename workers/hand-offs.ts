import type { Client, WorkflowExecutionInfo } from "@temporalio/client";
import { Progress } from "../domain/hand-off/progress.ts";
import type { HandOffRequest } from "../domain/hand-off/request.ts";
import type { Run } from "../domain/hand-off/row.ts";
import type { ItemId } from "../domain/ids.ts";
import {
  ATTRIBUTES,
  HAND_BACK_SIGNAL,
  HAND_OFF,
  handOffId,
  handOffOptions,
  type Place,
  PROGRESS_MEMO,
} from "../workflows/contract.ts";
import { ifAlreadyStarted, ifNotFound } from "./expected-errors.ts";
import { canStall, type ListedRun, stallOf, withStalls } from "./stalls.ts";

const PAGE_SIZE = 1000;

/** False when the item's hand-off is running already. */
export async function startHandOff(client: Client, place: Place, { id, item, kind }: HandOffRequest): Promise<boolean> {
  const input = { ...place, request: id, item, from: kind === "send" ? "check" : "collect" } as const;
  return client.workflow.start(HAND_OFF, handOffOptions(input, new Date())).then(() => true, ifAlreadyStarted);
}

/** This home's newest run for the item. Unlike visibility it is never behind, and like it, it needs no worker. */
export async function ownRun(client: Client, place: Place, item: ItemId): Promise<Run | undefined> {
  const description = await client.workflow.getHandle(handOffId(place, item)).describe().catch(ifNotFound);
  const run = description && runOf(description);
  const stall = description && run && canStall(run) && (await stallOf(description, run.progress.request));
  return run && stall ? { ...run, stall } : run;
}

/** Each item's newest run on this origin, from any home that shares the server. An open run comes before a closed one. */
export async function newestRuns(client: Client, origin: string, only?: ItemId): Promise<Map<ItemId, Run>> {
  const newest = new Map<ItemId, { run: ListedRun; rank: number }>();
  for await (const execution of list(client, { origin, item: only })) {
    const run = runOf(execution);
    const rank = run?.isOpen ? Number.POSITIVE_INFINITY : execution.startTime.getTime();
    if (run && rank > (newest.get(run.progress.item)?.rank ?? 0)) newest.set(run.progress.item, { run, rank });
  }
  const runs = [...newest.values()].map(({ run }) => run);
  return new Map((await withStalls(client, runs)).map((run) => [run.progress.item, run]));
}

/** Every run of the item that the server still keeps, oldest first. */
export async function everyRun(client: Client, origin: string, item: ItemId): Promise<Progress[]> {
  const executions: WorkflowExecutionInfo[] = [];
  for await (const execution of list(client, { origin, item })) executions.push(execution);
  return executions
    .toSorted((one, other) => one.startTime.getTime() - other.startTime.getTime())
    .flatMap((execution) => runOf(execution)?.progress ?? []);
}

export async function openRuns(client: Client, home: string): Promise<ListedRun[]> {
  const open: ListedRun[] = [];
  for await (const execution of list(client, { home }, true)) open.push(...[runOf(execution) ?? []].flat());
  return open;
}

/** Tells every open hand-off of the item to look for its report, and gives their number. */
export async function hintHandBack(client: Client, place: Place, item: ItemId): Promise<number> {
  const hint = (id: string): Promise<boolean | undefined> =>
    client.workflow
      .getHandle(id)
      .signal(HAND_BACK_SIGNAL)
      .then(() => true, ifNotFound);
  const own = handOffId(place, item);
  const signalled = [await hint(own)];
  for await (const { workflowId } of list(client, { origin: place.origin, item }, true))
    if (workflowId !== own) signalled.push(await hint(workflowId));
  return signalled.filter(Boolean).length;
}

export async function cancelHandOff(client: Client, place: Place, item: ItemId): Promise<void> {
  await client.workflow.getHandle(handOffId(place, item)).cancel().catch(ifNotFound);
}

function list(
  client: Client,
  where: Partial<Record<"home" | "origin" | "item", string>>,
  onlyOpen = false,
): AsyncIterable<WorkflowExecutionInfo> {
  const clauses = (["home", "origin", "item"] as const).flatMap((key) =>
    where[key] ? [`${ATTRIBUTES[key].name} = '${where[key]}'`] : [],
  );
  const query = [`WorkflowType = '${HAND_OFF}'`, ...clauses, ...(onlyOpen ? ["ExecutionStatus = 'Running'"] : [])].join(
    " AND ",
  );
  return client.workflow.list({ query, pageSize: PAGE_SIZE });
}

/** Undefined for a workflow that abcd did not start. */
function runOf({
  workflowId,
  memo,
  status,
}: Pick<WorkflowExecutionInfo, "workflowId" | "memo" | "status">): ListedRun | undefined {
  const progress = Progress.safeParse(memo?.[PROGRESS_MEMO]).data;
  return progress && progress.reason?.code !== "not-authorised"
    ? { workflowId, progress, isOpen: status.name === "RUNNING" }
    : undefined;
}
