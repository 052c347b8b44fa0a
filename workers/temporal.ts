import { type Client, isGrpcServiceError, ServiceError } from "@temporalio/client";
import type { Checkout } from "../activities/git/checkout.ts";
import { homeId } from "../activities/home/home.ts";
import { refusal } from "../domain/refusal.ts";
import type { Place } from "../workflows/contract.ts";
import { clientOf, externalTarget, type Target } from "./connection.ts";
import { ensureRunning } from "./life-cycle.ts";
import { hasDatabase } from "./server/database.ts";
import { SEARCH_ATTRIBUTES } from "./server/namespace.ts";

/** A verb's line to Temporal, for one checkout. */
export interface Temporal {
  readonly client: Client;
  readonly place: Place;
}

const CALL_TIMEOUT_MS = 30_000;

/** False in a home that has never run a workflow: a verb that only reads then starts nothing. */
export async function mayHaveRuns(): Promise<boolean> {
  return externalTarget() !== undefined || hasDatabase();
}

/** Starts what is not running, gives the worker this shell's environment for the checkout and `requests`, and does `work`. */
export async function withTemporal<Result>(
  checkout: Checkout,
  { requests = [], say }: { requests?: readonly string[]; say: (text: string) => void },
  work: (temporal: Temporal) => Promise<Result>,
): Promise<Result> {
  return withTarget(await ensureRunning([checkout.root, ...requests], say), checkout, work);
}

/** The same on a server that is running already. */
export async function withTarget<Result>(
  target: Target,
  checkout: Checkout,
  work: (temporal: Temporal) => Promise<Result>,
): Promise<Result> {
  const client = clientOf(target);
  const place = { home: await homeId(), origin: checkout.originKey };
  try {
    return await client.withDeadline(Date.now() + CALL_TIMEOUT_MS, () => work({ client, place }));
  } catch (error) {
    if (!(error instanceof ServiceError || isGrpcServiceError(error))) throw error;
    const detail = error.cause instanceof Error ? error.cause.message : error.message;
    if (!/search attribute/i.test(detail)) throw refusal("temporal-unreachable", { address: target.address }, detail);
    const flags = SEARCH_ATTRIBUTES.map(({ name, type }) => `--name ${name} --type ${type.name}`).join(" ");
    throw refusal("search-attributes-missing", { flags: `--namespace ${target.namespace} ${flags}` });
  } finally {
    await client.connection.close();
  }
}
