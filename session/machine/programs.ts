import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { toolPaths } from "../../adapters/gates/toolchains.ts";
import { askProgram, findProgram } from "../../adapters/system/processes.ts";
import { environment } from "../../adapters/system/scope.ts";
import type { Config } from "../../domain/config.ts";
import { gateEnvironment } from "../../domain/gate-environment.ts";
import { invocationsIn } from "../../domain/guard/commands.ts";
import { isWithin } from "../../domain/path-folding.ts";
import { oneLine } from "../../domain/text.ts";

// An image often has its tools in root's home. The gates must find them once root has been dropped.

/** Version managers that look in the home of whoever runs them, unless they are told. */
const MANAGER_HOMES = {
  RUSTUP_HOME: ".rustup",
  PYENV_ROOT: ".pyenv",
  RBENV_ROOT: ".rbenv",
  VOLTA_HOME: ".volta",
  ASDF_DATA_DIR: ".asdf",
  MISE_DATA_DIR: ".local/share/mise",
};
const CANNOT_RUN = /permission denied|could not choose a version|no default (?:toolchain|is configured)/i;
const ANSWER_TIMEOUT_MS = 10_000;

function programsOfGates({ prepare = "", gates }: Config): string[] {
  const started = [prepare, ...gates.map(({ run }) => run)].flatMap((line) => invocationsIn(line));
  return [...new Set(started.flatMap(({ program, hasPath }) => (hasPath || !program ? [] : program)))];
}

/** A line for each program of the gates that is neither declared nor found. It stops nothing: an earlier step may install it. */
export async function describeAbsentPrograms(config: Config): Promise<string[]> {
  const undeclared = programsOfGates(config).filter((name) => !config.tools.some((tool) => tool.name === name));
  const script = 'for name; do command -v "$name" >/dev/null || echo "$name"; done';
  const { stdout = "" } = await askProgram("sh", ["-c", script, "sh", ...undeclared], { timeout: ANSWER_TIMEOUT_MS });
  return stdout
    .split("\n")
    .filter(Boolean)
    .map(
      (name) =>
        `${name}, which the gates run, is not on PATH. Install it if you can, and otherwise say so in your report.`,
    );
}

/** The programs that the gates and the declared tools name, and that root has in its home. */
export async function programsOfRoot(config: Config): Promise<string[]> {
  const own: string[] = [];
  for (const name of new Set([...programsOfGates(config), ...config.tools.map(({ name }) => name)])) {
    const path = await findProgram(name);
    if (path && [path, await realpath(path)].some((each) => isWithin(each, homedir()))) own.push(name);
  }
  return own;
}

/** Every tool on PATH, since a gate's script may call any of them. */
export function pathsOfTools(): string[] {
  return toolPaths(gateEnvironment(environment(), []), homedir(), (path) => isWithin(path, homedir()));
}

export function managerVariables(): Record<string, string> {
  const homes = Object.entries(MANAGER_HOMES).map(([name, folder]) => [name, join(homedir(), folder)] as const);
  return Object.fromEntries(homes.filter(([name, folder]) => !environment()[name] && existsSync(folder)));
}

/** A line for each that the current user cannot run. One that takes no `--version` has still run. */
export async function whyProgramsFail(names: readonly string[]): Promise<string[]> {
  const lines = names.map(async (name) => {
    const { failed, exitCode, timedOut, stderr } = await askProgram(name, ["--version"], {
      timeout: ANSWER_TIMEOUT_MS,
    });
    const hasRun = timedOut || (exitCode !== undefined && ![126, 127].includes(exitCode) && !CANNOT_RUN.test(stderr));
    return !failed || hasRun
      ? []
      : [
          `${name} is in root's home, and this user cannot run it. Install it for every user. ${oneLine(stderr ?? "", 300)}`.trim(),
        ];
  });
  return (await Promise.all(lines)).flat();
}
