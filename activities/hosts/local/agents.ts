import type { Environment } from "../../system/scope.ts";

/**
 * The agents that abcd knows, each reading its brief on stdin. Any stricter mode either waits for a person to allow
 * a command, or closes .git and the network, so that the agent could not commit and push.
 */
export const AGENT_COMMANDS = {
  claude: ["claude", "-p", "--permission-mode", "bypassPermissions"],
  codex: ["codex", "exec", "--sandbox", "danger-full-access", "-"],
} as const;

/** What an agent sets for the programs that it starts. A person's own settings and keys are not among them. */
const SET_BY_AN_AGENT = [
  /^(AI_AGENT|CLAUDECODE|CLAUDE_(PID|ENV_FILE|PROJECT_DIR))$/,
  /^CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|REMOTE|REMOTE_SESSION_ID|SESSION_(ID|ATTENDED))$/,
  /^CLAUDE_CODE_(CHILD|MESSAGING|STARTER)_/,
  /^CODEX_(CI|THREAD_ID|SESSION_ID|SANDBOX|SANDBOX_NETWORK_DISABLED)$/,
];

/** Where an agent ran `abcd send`, the new one must not take itself for a part of that agent's session. */
export function outsideAnyAgent(environment: Environment): Environment {
  return Object.fromEntries(
    Object.entries(environment).filter(([name]) => !SET_BY_AN_AGENT.some((pattern) => pattern.test(name))),
  );
}
