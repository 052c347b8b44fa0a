import { join } from "node:path";
import { execa } from "execa";
import { PRESETS } from "../../adapters/hosts/github-actions/workflow.ts";
import { AGENT_COMMANDS } from "../../adapters/hosts/local/agents.ts";
import { npmTool } from "./npm-tool.ts";

const PACKAGE = `@anthropic-ai/claude-code-${process.platform}-${process.arch}`;
const PINNED = PRESETS.claude.npmPackage.split("@").at(-1);

/** The real Claude Code, from its npm package: the version that the Actions preset pins, or ABCD_CLAUDE_VERSION. */
export async function installClaudeCode() {
  const wanted = process.env.ABCD_CLAUDE_VERSION;
  const version = wanted ? (await execa("npm", ["view", `${PACKAGE}@${wanted}`, "version"])).stdout : PINNED;
  if (wanted) console.warn(`Claude Code ${version}`);
  return join(await npmTool(`claude-code-${version}`, `${PACKAGE}@${version}`), PACKAGE, "claude");
}

/** A `local` connector that runs that program with the flags that `init` would choose. */
export function claudeCodeConnector(program) {
  return { here: { kind: "local", agent: [program, ...AGENT_COMMANDS.claude.slice(1)] } };
}

/** For `abcd send`, on top of a scratch machine's own: a dummy key, and no traffic but to the scripted model. */
export function claudeCodeVariables(machine, model) {
  return {
    ANTHROPIC_API_KEY: "dummy",
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CONFIG_DIR: join(machine.env.HOME, ".claude"),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_TMPDIR: machine.folder,
  };
}
