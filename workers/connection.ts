import { Client, Connection } from "@temporalio/client";
import { NO_PROXY } from "./server/embedded.ts";
import { EMBEDDED_NAMESPACE } from "./server/namespace.ts";
import { addressOf, type ServerState } from "./server/state.ts";
import type { Target } from "./target.ts";

export function embeddedTarget(server: ServerState): Target {
  return { address: addressOf(server), namespace: EMBEDDED_NAMESPACE, isEmbedded: true, options: {} };
}

/** Connects on first use. */
export function clientOf({ address, namespace, isEmbedded, options }: Target): Client {
  const connection = Connection.lazy({ ...options, address, channelArgs: isEmbedded ? NO_PROXY : {} });
  return new Client({ connection, namespace });
}
