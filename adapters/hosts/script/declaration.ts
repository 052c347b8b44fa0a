import * as z from "zod";
import { ConnectorName, WipPrefix } from "../../../domain/config.ts";
import { type Refusal, refusal } from "../../../domain/refusal.ts";
import { validate } from "../../../domain/settings-file.ts";

const Declaration = z.strictObject({
  name: ConnectorName,
  wip_prefix: WipPrefix,
  is_remote: z.string().min(1),
  setup: z.string().min(1).optional(),
  launch: z.string().min(1).optional(),
});
export type ScriptDeclaration = z.infer<typeof Declaration>;

/** Reads a connector.conf. It is data: no value is expanded or run. */
export function parseConnectorConf(text: string, file: string): ScriptDeclaration {
  const values = new Map<string, string>();
  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const line = raw.trim();
    if (line === "" || line.startsWith("#")) continue;
    const [, key, value = ""] = /^(\w+)\s*=\s*(.*)$/.exec(line) ?? [];
    if (!key) throw refusal("bad-config", { file, problem: `line ${index + 1} is not key=value` });
    if (values.has(key)) throw refusal("bad-config", { file, problem: `line ${index + 1} repeats the key ${key}` });
    values.set(key, value.replace(/^(["'])(.*)\1$/, "$2"));
  }
  return validate(Declaration, Object.fromEntries(values), file);
}

const CODE_BY_EXIT = {
  3: "host-tool-missing",
  4: "host-login-missing",
  5: "host-login-expired",
  6: "host-environment-unknown",
  7: "host-refused",
  9: "host-environment-wrong-kind",
} as const;

/** The refusal that a launch script's exit code stands for. Any other code leaves open whether a session started. */
export function launchRefusal(exitCode: number | undefined, connector: string, stderr: string): Refusal | undefined {
  const code = Object.entries(CODE_BY_EXIT).find(([exit]) => Number(exit) === exitCode)?.[1];
  return code && refusal(code, { connector }, stderr);
}
