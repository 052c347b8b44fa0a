import { once } from "node:events";
import { connect } from "node:net";
import { isDeepStrictEqual } from "node:util";
import { readRequest } from "../../adapters/home/requests.ts";
import { hasCode } from "../../adapters/system/files.ts";
import type { Environment } from "../../adapters/system/scope.ts";
import type { Request } from "../../domain/hand-off/request.ts";
import type { RequestId } from "../../domain/ids.ts";
import type { VerbMessage } from "../control-socket.ts";

const MAX_KEPT = 5000;
/** For a verb that names no checkout, such as `server start`. No request runs in it, but its login sockets count. */
const NO_CHECKOUT = "no checkout";

/** The environments that verbs have given this worker. They hold keys, so they live in memory only. */
export class Environments {
  readonly #byKey = new Map<string, Environment>();

  /** Says whether the message brought anything new. */
  keep({ keys, environment }: VerbMessage): boolean {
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

  /** The messages from which another worker would learn all that this one knows. */
  messages(): VerbMessage[] {
    const keysOf = new Map<Environment, string[]>();
    for (const [key, environment] of this.#byKey) keysOf.set(environment, [...(keysOf.get(environment) ?? []), key]);
    return [...keysOf].map(([environment, keys]) => ({ keys, environment }));
  }

  /** The shell that made the request comes first, so that a later `list` from a barer shell takes no key away. */
  async of(request: Request): Promise<Environment> {
    const ofCheckout = this.#byKey.get(request.checkout);
    const own = this.#byKey.get(request.id) ?? (await this.#inherited(request)) ?? ofCheckout ?? process.env;
    return withLiveSockets(own, () => [ofCheckout ?? {}, ...[...this.#byKey.values()].reverse()]);
  }

  knows(checkout: string): boolean {
    return this.#byKey.has(checkout);
  }

  /** For work that no request asked for. */
  ofCheckout(checkout: string): Promise<Environment> {
    return withLiveSockets(this.#byKey.get(checkout) ?? process.env, () => [...this.#byKey.values()].reverse());
  }

  /** A hand-off's is its drain's, and that one's its schedule's. */
  async #inherited(request: Request | undefined): Promise<Environment | undefined> {
    const parent = request && parentOf(request);
    return parent && (this.#byKey.get(parent) ?? this.#inherited(await readRequest(parent).catch(() => undefined)));
  }
}

function parentOf(request: Request): RequestId | undefined {
  if (request.kind === "drain") return request.schedule;
  return request.kind === "send" ? request.drain : request.kind === "evidence" ? request.after : undefined;
}

/** The variables that name a socket which ends with a login: ssh's agent, the keyring's bus, and an editor's askpass. */
const PATH_IN: Readonly<Record<string, (value: string) => string | undefined>> = {
  SSH_AUTH_SOCK: (value) => value,
  DBUS_SESSION_BUS_ADDRESS: (value) => /^unix:path=([^,;%]+)(?:,[^;]*)?$/.exec(value)?.[1],
  VSCODE_GIT_IPC_HANDLE: (value) => value,
};

const PROBE_MS = 1_000;

/**
 * `own`, with each of its login sockets that has died replaced by the first live one among `others`. Nothing else is
 * taken from them, and a shell that had no agent, or whose agent lives, is given nobody else's.
 */
async function withLiveSockets(own: Environment, others: () => readonly Environment[]): Promise<Environment> {
  let mended = own;
  for (const [name, pathIn] of Object.entries(PATH_IN)) {
    const path = pathIn(own[name] ?? "");
    if (!path || !(await isDead(path))) continue;
    for (const value of new Set(others().map((other) => other[name]))) {
      const otherPath = pathIn(value ?? "");
      if (!otherPath || (await isDead(otherPath))) continue;
      mended = { ...mended, [name]: value };
      break;
    }
  }
  return mended;
}

/** An agent that was killed leaves its socket's file behind, so only a connection tells. */
async function isDead(path: string): Promise<boolean> {
  const socket = connect({ path }).on("error", () => {});
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(PROBE_MS) });
    return false;
  } catch (error) {
    return hasCode(error, "ENOENT", "ENOTDIR", "ECONNREFUSED", "ENOTSOCK");
  } finally {
    socket.destroy();
  }
}
