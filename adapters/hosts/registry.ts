import { anthropic } from "./anthropic/anthropic.ts";
import { claude } from "./claude/claude.ts";
import { copilot } from "./copilot/copilot.ts";
import { cursor } from "./cursor/cursor.ts";
import { githubActions } from "./github-actions/github-actions.ts";
import type { Host } from "./host.ts";
import { jules } from "./jules/jules.ts";
import { local } from "./local/local.ts";

export { readAgentOutput } from "./local/output.ts";

/** The built-in kinds of connector, in the order that `init` prefers them. */
export const hosts: readonly Host[] = [claude, githubActions, local, anthropic, cursor, copilot, jules];

/** The kind that runs an agent's command on this computer: what `--agent` alone means, and what `try` uses. */
export const localHost: Host = local;

/** How to ask an agent program about its login without spending anything. */
interface ReviewerProgram {
  /** Exits 0 when signed in. */
  readonly loginStatus: readonly string[];
  readonly login: string;
  /** Any of these stands in for a login. */
  readonly keyVariables: readonly string[];
}

/** By the program's name. */
export const reviewerPrograms: ReadonlyMap<string, ReviewerProgram> = new Map([
  [
    "claude",
    {
      loginStatus: ["auth", "status"],
      login: "claude auth login",
      keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"],
    },
  ],
  ["codex", { loginStatus: ["login", "status"], login: "codex login", keyVariables: ["CODEX_API_KEY"] }],
]);
