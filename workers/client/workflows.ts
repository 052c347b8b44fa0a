import { setImmediate } from "node:timers/promises";
import {
  type Client,
  isGrpcServiceError,
  NamespaceNotFoundError,
  type WorkflowExecutionDescription,
  type WorkflowExecutionInfo,
} from "@temporalio/client";
import { defaultPayloadConverter, optionalTsToMs, type Payload, tsToMs } from "@temporalio/common";
import * as z from "zod";
import { PROGRESS_MEMO, type StartOptions, type WorkflowScope } from "../../workflows/contract.ts";
import { ifAlreadyStarted, ifNotFound } from "./connection.ts";

/** A client, and the checkout that it is used for. */
export interface Temporal {
  readonly client: Client;
  readonly scope: WorkflowScope;
}

export interface WorkflowRun<Progress> {
  readonly progress: Progress;
  readonly isOpen: boolean;
}

/** A run as visibility lists it. */
export interface Execution<Progress> extends WorkflowRun<Progress> {
  readonly workflowId: string;
  readonly startedAt: number;
  readonly closedAt: number | undefined;
}

/** False where another request's run has the id. This request's own counts as started, since the call may be a repeat. */
export async function startOnce(
  client: Client,
  type: string,
  options: StartOptions<{ request: string }>,
): Promise<boolean> {
  if (await client.workflow.start(type, options).then(() => true, ifAlreadyStarted)) return true;
  const running = await readWorkflow(client, options.workflowId, z.object({ request: z.string() }));
  return running?.progress.request === options.args[0].request;
}

/** The newest run under this id, with the progress in its memo. Unlike visibility it is never behind, and like it, it needs no worker. */
export async function readWorkflow<Progress>(
  client: Client,
  id: string,
  schema: z.ZodType<Progress>,
): Promise<(WorkflowRun<Progress> & { description: WorkflowExecutionDescription }) | undefined> {
  const description = await client.workflow.getHandle(id).describe().catch(ifNotFound);
  const run = description && runOf(description, schema);
  return run && { ...run, description };
}

const PAGE_SIZE = 1000;
/** A run's status in Temporal's protocol, and a call's in gRPC. */
const [RUNNING, NOT_FOUND] = [1, 5];

/** The runs that visibility has for the query. The client's own `list` decodes much else, which takes as long as the call. */
export async function listWorkflows<Progress>(
  { workflowService, options: { namespace } }: Client,
  query: string,
  schema: z.ZodType<Progress>,
): Promise<Execution<Progress>[]> {
  const ask = (nextPageToken?: Uint8Array): ReturnType<typeof workflowService.listWorkflowExecutions> =>
    workflowService
      .listWorkflowExecutions({ namespace, query, pageSize: PAGE_SIZE, nextPageToken })
      .catch((error: unknown) => {
        throw isGrpcServiceError(error) && error.code === NOT_FOUND ? new NamespaceNotFoundError(namespace) : error;
      });
  const runs = [];
  for (let asked: ReturnType<typeof ask> | undefined = ask(); asked; ) {
    const page: Awaited<typeof asked> = await asked;
    asked = page.nextPageToken?.length ? ask(page.nextPageToken) : undefined;
    // Lets that call leave, so that the server works on the next page while this one is decoded.
    asked?.catch(() => {});
    await setImmediate();
    for (const { execution, memo, status, startTime, closeTime } of page.executions) {
      const progress = schema.safeParse(decoded(memo?.fields?.[PROGRESS_MEMO])).data;
      const workflowId = execution?.workflowId;
      const [startedAt, closedAt] = [tsToMs(startTime), optionalTsToMs(closeTime)];
      if (progress && workflowId) runs.push({ progress, isOpen: status === RUNNING, workflowId, startedAt, closedAt });
    }
  }
  return runs;
}

function decoded(payload: Payload | undefined): unknown {
  return payload && defaultPayloadConverter.fromPayload(payload);
}

function runOf<Progress>(
  { memo, status }: Pick<WorkflowExecutionInfo, "memo" | "status">,
  schema: z.ZodType<Progress>,
): WorkflowRun<Progress> | undefined {
  const progress = schema.safeParse(memo?.[PROGRESS_MEMO]).data;
  return progress && { progress, isOpen: status.name === "RUNNING" };
}

/** False where no run is open. */
export async function signalWorkflow(client: Client, id: string, signal: string): Promise<boolean> {
  return (
    (await client.workflow
      .getHandle(id)
      .signal(signal)
      .then(() => true, ifNotFound)) ?? false
  );
}

export async function cancelWorkflow(client: Client, id: string): Promise<void> {
  await client.workflow.getHandle(id).cancel().catch(ifNotFound);
}
