import { text } from "node:stream/consumers";
import { guardToolCall } from "../../../activities/guard/tool-call.ts";
import { agentProgram } from "../../../activities/hosts/agent-registry.ts";
import type { Outcome } from "../../output.ts";
import { answer, hookFolder } from "./answer.ts";

export async function run(): Promise<Outcome> {
  const call = agentProgram.readToolCall(await text(process.stdin));
  return answer(await guardToolCall(hookFolder(), call), agentProgram.denyToolCall);
}
