import { guardStop } from "../../../activities/guard/stop.ts";
import { agentProgram } from "../../../activities/hosts/agent-registry.ts";
import type { Outcome } from "../../output.ts";
import { answer, hookFolder } from "./answer.ts";

export async function run(): Promise<Outcome> {
  return answer(await guardStop(hookFolder()), agentProgram.denyStop);
}
