import { existsSync } from "node:fs";
import { join } from "node:path";
import { risksIn } from "../../domain/guard/risks.ts";
import { ALLOW, type Decision, unjudged, verdictOn } from "../../domain/guard/verdict.ts";
import { LOCAL_FOLDER } from "../../domain/paths.ts";
import type { ToolCall } from "../hosts/agent-program.ts";
import { logDecision } from "./log.ts";

/** Runs before every tool call. Only a call that could be denied loads git, zod and the configuration. */
export async function guardToolCall(root: string, call: ToolCall): Promise<Decision> {
  if (!existsSync(join(root, LOCAL_FOLDER, "cloud", "session.json"))) return ALLOW;
  const decision = await decide(root, call).catch(() =>
    unjudged("the command or the session's files could not be read"),
  );
  await logDecision(root, "tool", decision);
  return decision;
}

async function decide(root: string, call: ToolCall): Promise<Decision> {
  const risks = call.is === "command" ? risksIn(call.line) : [];
  if (call.is !== "unreadable" && risks.every(({ is }) => is === "switch")) return ALLOW;

  const { guardedSession, pushFacts } = await import("./facts.ts");
  const session = (await guardedSession(root))?.session;
  if (!session) return ALLOW;
  if (call.is === "unreadable") return unjudged("the agent program described it in a form that abcd does not know");
  const facts = risks.some(({ is }) => is === "push") ? await pushFacts(root) : {};
  return verdictOn(risks, { ...facts, branch: session.branch });
}
