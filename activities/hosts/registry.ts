import { claude } from "./claude/claude.ts";
import { githubActions } from "./github-actions/github-actions.ts";
import type { Host } from "./host.ts";
import { local } from "./local/local.ts";

/** The built-in kinds of connector, in the order that `init` prefers them. */
export const hosts: readonly Host[] = [claude, githubActions, local];
