import {
  Client,
  Connection,
  isGrpcServiceError,
  NamespaceNotFoundError,
  ServiceError,
  WorkflowExecutionAlreadyStartedError,
  WorkflowNotFoundError,
} from "@temporalio/client";
import { refusal } from "../../domain/refusal.ts";
import { NO_PROXY } from "../server/embedded.ts";
import { SEARCH_ATTRIBUTES } from "../server/namespace.ts";
import { setUpCommands } from "./set-up-commands.ts";
import type { Target } from "./target.ts";

/** Connects on first use. */
export function clientOf({ address, namespace, isEmbedded, options }: Target): Client {
  const connection = Connection.lazy({ ...options, address, channelArgs: isEmbedded ? NO_PROXY : {} });
  return new Client({ connection, namespace });
}

const CALL_TIMEOUT_MS = 30_000;
const PROBE_TIMEOUT_MS = 10_000;

/** Does `work` with a client of its own. */
export async function withClient<Result>(
  target: Target,
  work: (client: Client) => Promise<Result>,
  timeoutMs = CALL_TIMEOUT_MS,
): Promise<Result> {
  const client = clientOf(target);
  return withRefusals(target, client, () => work(client), timeoutMs).finally(() => client.connection.close());
}

/** Turns what the server objects to into a refusal. */
export async function withRefusals<Result>(
  target: Target,
  client: Client,
  work: () => Promise<Result>,
  timeoutMs = CALL_TIMEOUT_MS,
): Promise<Result> {
  try {
    return await client.withDeadline(Date.now() + timeoutMs, work);
  } catch (error) {
    if (error instanceof NamespaceNotFoundError)
      throw refusal("namespace-missing", {
        namespace: target.namespace,
        command: setUpCommands(target).namespace,
      });
    if (!(error instanceof ServiceError || isGrpcServiceError(error))) throw error;
    const detail = error.cause instanceof Error ? error.cause.message : error.message;
    if (!/search attribute/i.test(detail)) throw refusal("temporal-unreachable", { address: target.address }, detail);
    throw refusal("search-attributes-missing", { command: setUpCommands(target).attributes });
  }
}

/** Refuses a server on which a hand-off would stall. It asks with a query, since Temporal Cloud has no operator API. */
export async function requireSearchAttributes(target: Target): Promise<void> {
  const query = SEARCH_ATTRIBUTES.map(({ name }) => `${name} IS NOT NULL`).join(" AND ");
  await withClient(target, (client) => client.workflow.count(query), PROBE_TIMEOUT_MS);
}

// For `.catch`: the answers of Temporal's that are no fault.

export function ifNotFound(error: unknown): undefined {
  if (error instanceof WorkflowNotFoundError) return undefined;
  throw error;
}

export function ifAlreadyStarted(error: unknown): false {
  if (error instanceof WorkflowExecutionAlreadyStartedError) return false;
  throw error;
}
