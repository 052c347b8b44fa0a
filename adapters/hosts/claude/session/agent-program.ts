import { environment } from "../../../system/scope.ts";
import type { AgentProgram, ToolCall } from "../../agent-program.ts";

/** Claude Code's side of the hooks. The guard loads this file before every tool call, so its imports stay light. */
export const claudeCode: AgentProgram = {
  guide: "CLAUDE.md",
  settings: {
    write: async (root) => (await import("./settings.ts")).writeSettings(root),
    undo: async (root) => (await import("./settings.ts")).undoSettings(root),
  },
  whyUnhooked: async (root) => (await import("./settings.ts")).whyUnhooked(root),
  projectFolder: () => environment().CLAUDE_PROJECT_DIR || undefined,
  readToolCall,
  readTurnEnd: async (payload) => (await import("./events.ts")).readTurnEnd(payload),
  readPrompt: async (payload) => (await import("./events.ts")).readPrompt(payload),
  hostSession: () => environment().CLAUDE_CODE_REMOTE_SESSION_ID || undefined,
  denyToolCall: (why) =>
    JSON.stringify({
      hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: why },
    }),
  denyStop: (why) => JSON.stringify({ decision: "block", reason: why }),
  warn: (text) => JSON.stringify({ systemMessage: text }),
  shellStartFile: () => environment().CLAUDE_ENV_FILE || undefined,
};

// Checked by hand: loading zod would take longer than all the rest of the hook.
function readToolCall(payload: string): ToolCall {
  try {
    const { tool_name: tool, tool_input: input }: Record<string, unknown> = JSON.parse(payload);
    if (typeof tool !== "string" || typeof input !== "object" || input === null) return { is: "unreadable" };
    // Bash is not the only tool that runs a command line.
    if ("command" in input && typeof input.command === "string") return { is: "command", line: input.command };
    return { is: tool === "Bash" ? "unreadable" : "other" };
  } catch {
    return { is: "unreadable" };
  }
}
