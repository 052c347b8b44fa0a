import type { Connection } from "@temporalio/client";
import { msToTs } from "@temporalio/common";
import { ATTRIBUTES } from "../../workflows/contract.ts";
import { EMBEDDED_NAMESPACE } from "./state.ts";

/** Temporal's default is one day, after which a finished hand-off would vanish from the list. */
export const RETENTION_DAYS = 365;

const TYPES = { KEYWORD: { name: "Keyword", code: 2 }, DATETIME: { name: "Datetime", code: 6 } } as const;

export const SEARCH_ATTRIBUTES = Object.values(ATTRIBUTES).map(({ name, type }) => ({ name, type: TYPES[type] }));

async function addSearchAttributes(connection: Connection, namespace: string): Promise<void> {
  const { customAttributes } = await connection.operatorService.listSearchAttributes({ namespace });
  const missing = SEARCH_ATTRIBUTES.filter(({ name }) => !(name in customAttributes));
  if (missing.length === 0) return;
  const searchAttributes = Object.fromEntries(missing.map(({ name, type }) => [name, type.code]));
  await connection.operatorService.addSearchAttributes({ namespace, searchAttributes });
}

/** Must run before the first workflow: a longer retention does not reach back. */
export async function prepareNamespace(connection: Connection): Promise<void> {
  const namespace = EMBEDDED_NAMESPACE;
  await addSearchAttributes(connection, namespace);
  const seconds = RETENTION_DAYS * 24 * 60 * 60;
  const { config } = await connection.workflowService.describeNamespace({ namespace });
  if (Number(config?.workflowExecutionRetentionTtl?.seconds) >= seconds) return;
  await connection.workflowService.updateNamespace({
    namespace,
    config: { workflowExecutionRetentionTtl: msToTs(seconds * 1000) },
  });
}
