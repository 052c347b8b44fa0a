import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { PRESETS } from "../../adapters/hosts/github-actions/workflow.ts";
import { AGENT_COMMANDS } from "../../adapters/hosts/local/agents.ts";
import { toolsFolder } from "./tools.ts";

const PACKAGE = `@anthropic-ai/claude-code-${process.platform}-${process.arch}`;
const PINNED = PRESETS.claude.npmPackage.split("@").at(-1);

/** The real Claude Code, from its npm package: the version that the Actions preset pins, or ABCD_CLAUDE_VERSION. */
export async function installClaudeCode() {
  const wanted = process.env.ABCD_CLAUDE_VERSION;
  const version = wanted ? (await execa("npm", ["view", `${PACKAGE}@${wanted}`, "version"])).stdout : PINNED;
  if (wanted) console.warn(`Claude Code ${version}`);
  const prefix = join(toolsFolder, `claude-code-${version}`);
  const program = join(prefix, "node_modules", PACKAGE, "claude");
  if (existsSync(program)) return program;
  // Moved into place whole, since a run may be cut short, and two test files may install at once.
  mkdirSync(toolsFolder, { recursive: true });
  const draft = mkdtempSync(`${prefix}-`);
  try {
    await execa("npm", ["install", "--ignore-scripts", "--no-audit", "--prefix", draft, `${PACKAGE}@${version}`]);
    if (!existsSync(prefix)) renameSync(draft, prefix);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return program;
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
