import { join } from "node:path";
import { risksIn } from "../../domain/guard/risks.ts";
import { ALLOW, type Decision, unjudged, verdictOn } from "../../domain/guard/verdict.ts";
import { SCREEN_PATH } from "../../domain/paths.ts";
import type { ToolCall } from "../hosts/agent-program.ts";
import { readSessionState } from "../session/state.ts";
import { writePrivate } from "../system/files.ts";
import { guardedSession, pushFacts } from "./facts.ts";
import { logDecision } from "./log.ts";

/** Turns the guard on, where `begin` has found a session. `code` is the program that screens each tool call. */
export async function installScreen(root: string, code: string): Promise<void> {
  if (await readSessionState(root)) await writePrivate(join(root, SCREEN_PATH), code);
}

export async function guardToolCall(root: string, call: ToolCall): Promise<Decision> {
  const decision = await decide(root, call).catch(() =>
    unjudged("the command or the session's files could not be read"),
  );
  if (decision) await logDecision(root, "tool", decision);
  return decision ?? ALLOW;
}

/** Undefined outside a session. */
async function decide(root: string, call: ToolCall): Promise<Decision | undefined> {
  const session = (await guardedSession(root))?.session;
  if (!session) return undefined;
  if (call.is === "unreadable") return unjudged("the agent program described it in a form that abcd does not know");
  const risks = call.is === "command" ? risksIn(call.line) : [];
  const facts = risks.some(({ is }) => is === "push") ? await pushFacts(root) : {};
  return verdictOn(risks, { ...facts, branch: session.branch });
}
