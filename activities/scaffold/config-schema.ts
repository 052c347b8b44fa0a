import * as z from "zod";
import { ConfigFields, ConnectorName, WipPrefix } from "../../domain/config.ts";
import { hosts } from "../hosts/registry.ts";

/** The configuration's JSON Schema, with each built-in connector's own keys. */
export function configJsonSchema(): z.core.JSONSchema.JSONSchema {
  const kinds = hosts.map(({ kind, settings }) =>
    z.strictObject({ kind: z.literal(kind), wipPrefix: WipPrefix.optional(), ...settings.shape }),
  );
  const connectors = z
    .record(ConnectorName, z.union(kinds))
    .optional()
    .describe(ConfigFields.shape.connectors.description ?? "");
  return z.toJSONSchema(ConfigFields.extend({ connectors }), { io: "input" });
}
