import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The shell command that `init` wrote for an event, as an argument list for `run`. It wants CLAUDE_PROJECT_DIR. */
export function hookCommand(root, event) {
  const { hooks } = JSON.parse(readFileSync(join(root, ".claude/settings.json"), "utf8"));
  return ["sh", "-c", hooks[event].at(-1).hooks[0].command];
}

export function bashCall(command) {
  return JSON.stringify({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } });
}
