import * as z from "zod";
import { AGENT_COMMANDS } from "../local/agents.ts";

export const Settings = z.object({
  agent: z.enum(["claude", "codex"]).describe("The agent that the workflow installs and runs."),
});
export type Agent = z.infer<typeof Settings>["agent"];

interface Preset {
  readonly npmPackage: string;
  /** The repository secret that holds the API key. */
  readonly secret: string;
  /** The variable in which the agent looks for that key. */
  readonly variable: string;
  readonly command: readonly string[];
}

export const PRESETS: Readonly<Record<Agent, Preset>> = {
  claude: {
    npmPackage: "@anthropic-ai/claude-code@2.1.358",
    secret: "ANTHROPIC_API_KEY",
    variable: "ANTHROPIC_API_KEY",
    command: [...AGENT_COMMANDS.claude, "--max-budget-usd", "20"],
  },
  codex: {
    npmPackage: "@openai/codex@0.177.3",
    secret: "OPENAI_API_KEY",
    variable: "CODEX_API_KEY",
    command: AGENT_COMMANDS.codex,
  },
};
