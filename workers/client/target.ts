import type { ConnectionOptions } from "@temporalio/client";
import { loadClientConnectConfig } from "@temporalio/envconfig";
import { refusal } from "../../domain/refusal.ts";
import { addressOf, EMBEDDED_NAMESPACE, hasDatabase, type ServerState } from "../server/state.ts";

export interface Target {
  readonly address: string;
  readonly namespace: string;
  readonly isEmbedded: boolean;
  readonly options: Pick<ConnectionOptions, "tls"> & { apiKey?: string; metadata?: Record<string, string> };
}

export function embeddedTarget(server: ServerState): Target {
  return { address: addressOf(server), namespace: EMBEDDED_NAMESPACE, isEmbedded: true, options: {} };
}

/** A team's server, where Temporal's standard variables or profile file name one. */
export function externalTarget(): Target | undefined {
  try {
    const { connectionOptions, namespace = "default" } = loadClientConnectConfig();
    const { address, tls, apiKey, metadata } = connectionOptions;
    const options = { tls, apiKey, metadata: metadata as Record<string, string> };
    return address ? { address, namespace, isEmbedded: false, options } : undefined;
  } catch (error) {
    throw refusal("bad-config", { file: "Temporal's profile", problem: (error as Error).message });
  }
}

/** False in a home that has never run a workflow: a verb that only reads then starts nothing. */
export async function mayHaveRuns(): Promise<boolean> {
  return externalTarget() !== undefined || hasDatabase();
}
