import { guardToolCall } from "../../../activities/guard/tool-call.ts";
import { agentProgram } from "../../../activities/hosts/agent-registry.ts";
import { readAtMost } from "../../../activities/system/bounded-read.ts";
import type { Outcome } from "../../output.ts";
import { answer, hookFolder } from "./answer.ts";

export async function run(): Promise<Outcome> {
  // A call that is too large counts as unreadable, which the guard reports.
  const call = agentProgram.readToolCall((await readAtMost(process.stdin))?.toString() ?? "");
  return answer(await guardToolCall(hookFolder(), call), agentProgram.denyToolCall);
}
