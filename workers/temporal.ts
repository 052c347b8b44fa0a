import type { Client } from "@temporalio/client";
import type { Checkout } from "../activities/git/checkout.ts";
import { rememberCheckout } from "../activities/home/copies.ts";
import { homeId } from "../activities/home/home.ts";
import type { Place } from "../workflows/contract.ts";
import { withClient } from "./calls.ts";
import { ensureRunning } from "./life-cycle.ts";
import type { Target } from "./target.ts";

/** A verb's line to Temporal, for one checkout. */
export interface Temporal {
  readonly client: Client;
  readonly place: Place;
}

/** Starts what is not running, gives the worker this shell's environment for the checkout and `requests`, and does `work`. */
export async function withTemporal<Result>(
  checkout: Checkout,
  { requests = [], say }: { requests?: readonly string[]; say: (text: string) => void },
  work: (temporal: Temporal) => Promise<Result>,
): Promise<Result> {
  // A full disk must not keep the person from looking.
  await rememberCheckout(checkout).catch(() => {});
  return withTarget(await ensureRunning([checkout.root, ...requests], say), checkout, work);
}

/** The same on a server that is running already. */
export async function withTarget<Result>(
  target: Target,
  checkout: Checkout,
  work: (temporal: Temporal) => Promise<Result>,
): Promise<Result> {
  const place = { home: await homeId(), origin: checkout.originKey };
  return withClient(target, (client) => work({ client, place }));
}
