import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Config } from "../../domain/config.ts";
import { describeMissingTool } from "../../domain/machine.ts";
import { indented } from "../../domain/text.ts";
import { runGate } from "../gates/run-gate.ts";
import { writableLocalPath } from "../git/checkout.ts";
import { maskText } from "../scan/text.ts";
import { findProgram } from "../system/find-program.ts";
import { logTail } from "../system/log-tail.ts";
import { environment } from "../system/scope.ts";

const INSTALL_TIMEOUT_MS = 8 * 60_000;

/** Runs a missing tool's set-up step, and gives a line on how it went. Whether the session can do without is for `env-check`. */
export async function installTool(root: string, tool: Config["tools"][number]): Promise<string> {
  const { name, setup } = tool;
  if (await findProgram(name)) return `${name} is installed.`;
  if (!setup) return describeMissingTool(tool);

  const folder = await writableLocalPath(root, "cloud");
  await mkdir(folder, { recursive: true });
  const log = join(folder, "install.log");
  const env = { DEBIAN_FRONTEND: "noninteractive", ...environment() };
  const place = { clone: root, env, wrapper: [], processFile: join(folder, "install-process.json") };
  const { failure } = await runGate({ run: setup, timeout: INSTALL_TIMEOUT_MS }, place, log);
  if (!failure && (await findProgram(name))) return `Installed ${name}.`;
  const output = indented(await maskText(await logTail(log)));
  return `The set-up step of ${name} ${failure ?? "did not put it on PATH"}.\n${output}`.trimEnd();
}
