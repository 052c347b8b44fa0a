import type { Environment } from "../activities/system/scope.ts";
import type { Request } from "../domain/hand-off/request.ts";
import type { Greeting } from "./control.ts";

const MAX_KEPT = 5000;

/** The environments that verbs have given this worker. They hold keys, so they live in memory only. */
export class Environments {
  readonly #byKey = new Map<string, Environment>();

  keep({ keys, environment }: Greeting): void {
    for (const key of keys) {
      this.#byKey.delete(key);
      this.#byKey.set(key, environment);
    }
    for (const oldest of [...this.#byKey.keys()].slice(0, -MAX_KEPT)) this.#byKey.delete(oldest);
  }

  /** The shell that made the request comes first, so that a later `list` from a barer shell takes no key away. */
  of(request: Request): Environment {
    const drain = request.kind === "send" ? request.drain : undefined;
    return this.#byKey.get(request.id) ?? this.#byKey.get(drain ?? "") ?? this.ofCheckout(request.checkout);
  }

  ofCheckout(root: string): Environment {
    return this.#byKey.get(root) ?? process.env;
  }
}
