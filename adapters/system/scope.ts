import { AsyncLocalStorage } from "node:async_hooks";

export type Environment = Readonly<Record<string, string | undefined>>;

interface Scope {
  readonly environment: Environment;
  readonly signal?: AbortSignal;
}

// One worker serves many verbs, each from its own shell. Reading the environment through here, never from
// process.env, lets the same activity run in the worker for one of them, or directly in a verb.
const scopes = new AsyncLocalStorage<Scope>();

export function inScope<Result>(scope: Scope, work: () => Result): Result {
  return scopes.run(scope, work);
}

export function environment(): Environment {
  return scopes.getStore()?.environment ?? process.env;
}

/** Aborted when the activity that is running is cancelled, or its worker stops. */
export function cancelSignal(): AbortSignal | undefined {
  return scopes.getStore()?.signal;
}
