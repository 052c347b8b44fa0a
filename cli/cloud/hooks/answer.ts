import { agentProgram } from "../../../activities/hosts/agent-registry.ts";
import type { Decision } from "../../../domain/guard/verdict.ts";
import { describeReason, type Outcome } from "../../output.ts";

/** The checkout that a hook was called for. */
export function hookFolder(): string {
  return agentProgram.projectFolder() ?? process.cwd();
}

/** A decision in the agent program's own form. It always exits 0, so that no fault of abcd's reads as a denial. */
export function answer(decision: Decision, deny: (why: string) => string): Outcome {
  if (decision.is === "allow") return { json: decision, text: "" };
  const text = `abcd (${decision.reason.code}): ${describeReason(decision.reason)}`;
  return { json: decision, text: decision.is === "deny" ? deny(text) : agentProgram.warn(text) };
}
