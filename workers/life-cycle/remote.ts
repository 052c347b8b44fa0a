import { Refusal } from "../../domain/refusal.ts";
import type { WorkflowScope } from "../../workflows/contract.ts";
import type { CALLS } from "../client/calls.ts";
import type { Target } from "../client/target.ts";
import { askWorker, type TemporalCall } from "../control-socket.ts";
import { buildId, nameOf } from "./life-cycle.ts";

/** A verb's way to Temporal, for one checkout. */
export type TemporalCalls = {
  readonly [Name in keyof typeof CALLS]: (typeof CALLS)[Name] extends (
    temporal: never,
    ...args: infer Args
  ) => infer Result
    ? (...args: Args) => Result
    : never;
};

/** Longer than the worker gives Temporal. */
const ANSWER_TIMEOUT_MS = 35_000;

/**
 * Temporal's client takes longer to load than most verbs take to run, so the worker, which has one, makes the calls. Where no
 * worker of this build answers, the verb makes them itself.
 */
export function temporalAt(target: Target, scope: WorkflowScope): TemporalCalls {
  async function ask(name: string, args: unknown[]): Promise<unknown> {
    // JSON would turn an argument that is left out into null.
    const given = args.slice(0, args.findLastIndex((arg) => arg !== undefined) + 1);
    const call: TemporalCall = { build: await buildId(), target: nameOf(target), scope, name, args: given };
    const { answer } = (await askWorker({ keys: [], environment: {}, call }, ANSWER_TIMEOUT_MS)) ?? {};
    if (answer?.reason) throw new Refusal(answer.reason, answer.detail);
    if (answer) return answer.result;
    const [{ withClient }, { makeCall }] = await Promise.all([
      import("../client/connection.ts"),
      import("../client/calls.ts"),
    ]);
    return withClient(target, (client) => makeCall(client, call));
  }
  return new Proxy({} as TemporalCalls, {
    get:
      (_, name: string) =>
      (...args: unknown[]) =>
        ask(name, args),
  });
}
