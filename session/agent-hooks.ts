import { repositoryRoot } from "../adapters/git/checkout.ts";
import { agentProgram } from "../adapters/hosts/agent-registry.ts";
import { readSessionState } from "../adapters/working-copy/session-state.ts";
import { beginCommand, valuesInBrief } from "../domain/brief.ts";
import type { Decision } from "../domain/guard/verdict.ts";
import { describeReason, fullReason } from "../domain/refusal.ts";
import { withChecklist } from "./checklist.ts";
import { detectSession } from "./detect.ts";
import { guardStop } from "./guard/stop.ts";
import { guardToolCall } from "./guard/tool-call.ts";
import { setUpMachine } from "./machine/set-up.ts";

// The hooks that an agent program calls. A decision is answered in that program's own form.

interface HookAnswer {
  readonly decision: Decision;
  readonly text: string;
}

/** The checkout that a hook was called for. */
function hookFolder(): string {
  return agentProgram.projectFolder() ?? process.cwd();
}

function answer(decision: Decision, deny: (why: string) => string): HookAnswer {
  if (decision.is === "allow") return { decision, text: "" };
  const text = `abcd (${decision.reason.code}): ${describeReason(decision.reason)}`;
  return { decision, text: decision.is === "deny" ? deny(text) : agentProgram.warn(text) };
}

export async function onToolCall(payload: string): Promise<HookAnswer> {
  return answer(await guardToolCall(hookFolder(), agentProgram.readToolCall(payload)), agentProgram.denyToolCall);
}

export async function onStop(payload: string): Promise<HookAnswer> {
  return answer(await guardStop(hookFolder(), payload), agentProgram.denyStop);
}

/** Gives the first things that the agent reads. */
export async function onSessionStart(payload: string): Promise<string[]> {
  const root = await repositoryRoot(hookFolder()).catch(() => undefined);
  // Where the configuration cannot be read, no connector can recognise a session.
  const setUp = root === undefined ? undefined : await detectSession(root).catch(() => undefined);
  if (!root || !setUp?.connector) return [];
  const lines = ["abcd setup:"];
  // A failed hook's output would not reach the agent, who has to report it.
  await setUpMachine(root, setUp.project.config, setUp.connector, (line) => lines.push(line)).catch((error: unknown) =>
    lines.push(describeReason(fullReason(error))),
  );
  // Only a session that is resumed has been told anything yet.
  const brief = setUp.begun ? undefined : valuesInBrief((await agentProgram.readPrompt(payload)) ?? "");
  if (brief)
    lines.push(
      `This clone has not begun, and may be a fresh one. To get back the commits that were pushed, run: ${beginCommand(brief)}`,
    );
  // A clone that is used again has the last session's checklist.
  const isLeftOver = !setUp.begun && (await readSessionState(root)) !== undefined;
  return withChecklist(root, [lines.join("\n")], isLeftOver);
}
