import type { Config } from "../../domain/config.ts";
import { describeMissingTool } from "../../domain/machine.ts";
import { refusal } from "../../domain/refusal.ts";
import { findProgram } from "../system/find-program.ts";
import { isRoot } from "../system/processes.ts";

/** Gives a line for each missing tool, and refuses root or a machine that lacks a gate's tool. Writes nothing. */
export async function checkEnvironment({ tools }: Config): Promise<string[]> {
  if (isRoot()) throw refusal("session-as-root", {});
  const paths = await Promise.all(tools.map(({ name }) => findProgram(name)));
  const missing = tools.filter((_, index) => !paths[index]);
  const lines = missing.map(describeMissingTool);
  if (missing.some(({ gates }) => gates.length > 0)) throw refusal("gate-tool-missing", {}, lines.join("\n"));
  return lines;
}
