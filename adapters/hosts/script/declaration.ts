import * as z from "zod";
import { ConnectorName, WipPrefix } from "../../../domain/config.ts";
import { limitIn, retryTime } from "../../../domain/host-limit.ts";
import { type Refusal, refusal } from "../../../domain/refusal.ts";
import { validate } from "../../../domain/settings-file.ts";
import { fieldIn, usageInFields } from "../../../domain/usage.ts";
import type { SessionStatus } from "../host.ts";

const Declaration = z.strictObject({
  name: ConnectorName,
  wip_prefix: WipPrefix,
  is_remote: z.string().min(1),
  setup: z.string().min(1).optional(),
  launch: z.string().min(1).optional(),
  status: z.string().min(1).optional(),
  cancel: z.string().min(1).optional(),
});
export type ScriptDeclaration = z.infer<typeof Declaration>;

/** Reads a connector.conf. It is data: no value is expanded or run. */
export function parseConnectorConf(text: string, file: string, ignoresUnknownKeys = false): ScriptDeclaration {
  const values = new Map<string, string>();
  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const line = raw.trim();
    if (line === "" || line.startsWith("#")) continue;
    const [, key, value = ""] = /^(\w+)\s*=\s*(.*)$/.exec(line) ?? [];
    if (!key) throw refusal("bad-config", { file, problem: `line ${index + 1} is not key=value` });
    if (values.has(key)) throw refusal("bad-config", { file, problem: `line ${index + 1} repeats the key ${key}` });
    values.set(key, value.replace(/^(["'])(.*)\1$/, "$2"));
  }
  return validate(ignoresUnknownKeys ? z.object(Declaration.shape) : Declaration, Object.fromEntries(values), file);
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
export function launchRefusal(
  exitCode: number | undefined,
  connector: string,
  stderr: string,
  stdout = "",
): Refusal | undefined {
  const code = Object.entries(CODE_BY_EXIT).find(([exit]) => Number(exit) === exitCode)?.[1];
  const refused = code && refusal(code, { connector }, stderr);
  if (code !== "host-refused") return refused;
  const named = retryAtIn(`${stderr}\n${stdout}`);
  return refused?.limitedUntil(named === undefined ? limitIn(`${stderr}\n${stdout}`, new Date()) : named);
}

function retryAtIn(output: string): SessionStatus["retryAt"] {
  // A date has spaces in it.
  const value = /(?:^|\s)retry_after[ \t]*=[ \t]*["']?(.*?)["']?(?=[ \t]+\w+=|\s*$)/im.exec(output)?.[1] ?? "";
  return /^(?:null|none|0|)$/i.test(value) ? undefined : retryTime(value, new Date());
}

/** What a status script printed. */
export function statusIn(stdout: string): SessionStatus {
  const word = fieldIn(stdout, "state")?.toLowerCase();
  const state = (["queued", "running", "ended"] as const).find((known) => known === word) ?? "unknown";
  return { state, usage: usageInFields(stdout), retryAt: retryAtIn(stdout) };
}
