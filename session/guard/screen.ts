import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { agentProgram } from "../../adapters/hosts/agent-registry.ts";
import { logDecision } from "../../adapters/working-copy/guard-log.ts";
import { readAtMost } from "../../domain/bounded-read.ts";
import { isPlain } from "../../domain/guard/risks.ts";
import { BUNDLE_PATH } from "../../domain/paths.ts";

// An entry point of its own, which runs before every tool call: parsing the whole bundle takes twice as long as
// starting Node. It lets through what could never be denied, and hands the rest to `hook pre-tool-use`.
const root = agentProgram.projectFolder() ?? process.cwd();
void readAtMost(process.stdin).then((bytes) => screen(bytes?.toString() ?? ""));

function screen(payload: string): void {
  const call = agentProgram.readToolCall(payload);
  if (call.is === "other" || (call.is === "command" && isPlain(call.line))) {
    logDecision(root, "tool", { is: "allow" });
  } else {
    const args = [join(root, BUNDLE_PATH), "hook", "pre-tool-use"];
    const { status } = spawnSync(process.execPath, args, { input: payload, stdio: ["pipe", "inherit", "inherit"] });
    // A failure is shown to the person. Exit code 2 would deny the call.
    process.exitCode = status === 0 ? 0 : 1;
  }
}
