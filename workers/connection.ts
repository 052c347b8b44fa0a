import { Client, Connection, type ConnectionOptions } from "@temporalio/client";
import { loadClientConnectConfig } from "@temporalio/envconfig";
import { refusal } from "../domain/refusal.ts";
import { NO_PROXY } from "./server/embedded.ts";
import { EMBEDDED_NAMESPACE } from "./server/namespace.ts";
import { addressOf, type ServerState } from "./server/state.ts";

export interface Target {
  readonly address: string;
  readonly namespace: string;
  readonly isEmbedded: boolean;
  readonly options: Pick<ConnectionOptions, "tls"> & { apiKey?: string; metadata?: Record<string, string> };
}

/** A team's server, where Temporal's standard variables or profile file name one. */
export function externalTarget(): Target | undefined {
  try {
    const { connectionOptions, namespace = "default" } = loadClientConnectConfig();
    const { address, tls, apiKey, metadata } = connectionOptions;
    return address
      ? {
          address,
          namespace,
          isEmbedded: false,
          options: { tls, apiKey, metadata: metadata as Record<string, string> },
        }
      : undefined;
  } catch (error) {
    throw refusal("bad-config", { file: "Temporal's profile", problem: (error as Error).message });
  }
}

export function embeddedTarget(server: ServerState): Target {
  return { address: addressOf(server), namespace: EMBEDDED_NAMESPACE, isEmbedded: true, options: {} };
}

/** Connects on first use. */
export function clientOf({ address, namespace, isEmbedded, options }: Target): Client {
  const connection = Connection.lazy({ ...options, address, channelArgs: isEmbedded ? NO_PROXY : {} });
  return new Client({ connection, namespace });
}
