import { isDeepStrictEqual } from "node:util";
import type { Environment } from "../activities/system/scope.ts";
import type { Request } from "../domain/hand-off/request.ts";
import type { Greeting } from "./control.ts";
import { withLiveSockets } from "./login-sockets.ts";

const MAX_KEPT = 5000;
/** For a verb that names no checkout, such as `server start`. No request runs in it, but its login sockets count. */
const NO_CHECKOUT = "no checkout";

/** The environments that verbs have given this worker. They hold keys, so they live in memory only. */
export class Environments {
  readonly #byKey = new Map<string, Environment>();

  /** Says whether the greeting brought anything new. */
  keep({ keys, environment }: Greeting): boolean {
    if (Object.keys(environment).length === 0) return false;
    let isNews = false;
    for (const key of keys.length > 0 ? keys : [NO_CHECKOUT]) {
      isNews ||= !isDeepStrictEqual(this.#byKey.get(key), environment);
      this.#byKey.delete(key);
      this.#byKey.set(key, environment);
    }
    for (const oldest of [...this.#byKey.keys()].slice(0, -MAX_KEPT)) this.#byKey.delete(oldest);
    return isNews;
  }

  /** The greetings from which another worker would learn all that this one knows. */
  greetings(): Greeting[] {
    const keysOf = new Map<Environment, string[]>();
    for (const [key, environment] of this.#byKey) keysOf.set(environment, [...(keysOf.get(environment) ?? []), key]);
    return [...keysOf].map(([environment, keys]) => ({ keys, environment }));
  }

  /** The shell that made the request comes first, so that a later `list` from a barer shell takes no key away. */
  of(request: Request): Promise<Environment> {
    const drain = request.kind === "send" ? request.drain : undefined;
    const ofCheckout = this.#byKey.get(request.checkout);
    const own = this.#byKey.get(request.id) ?? this.#byKey.get(drain ?? "") ?? ofCheckout ?? process.env;
    return withLiveSockets(own, () => [ofCheckout ?? {}, ...[...this.#byKey.values()].reverse()]);
  }
}
