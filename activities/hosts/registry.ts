import { claude } from "./claude/claude.ts";
import { githubActions } from "./github-actions/github-actions.ts";
import type { Host } from "./host.ts";
import { local } from "./local/local.ts";

/** The built-in kinds of connector, in the order that `init` prefers them. */
export const hosts: readonly Host[] = [claude, githubActions, local];

/** The kind that runs an agent's command on this computer: what `--agent` alone means, and what `try` uses. */
export const thisComputer: Host = local;
