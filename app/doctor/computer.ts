import { satisfies } from "semver";
import { findSandbox } from "../../adapters/gates/sandbox.ts";
import { requireIdentity } from "../../adapters/git/own-commits.ts";
import { gitVersion } from "../../adapters/git/porcelain.ts";
import { findProgram } from "../../adapters/system/processes.ts";
import type { Config } from "../../domain/config.ts";
import { commandWords } from "../../domain/gate-names.ts";
import manifest from "../../package.json" with { type: "json" };
import { type CheckResult, ok } from "./check.ts";

const GIT_RANGE = ">=2.31";
const SHELL_WORDS = new Set(
  "cd export set source exec exit eval command for if while until case ulimit umask unset".split(" "),
);

export async function checkNode(): Promise<CheckResult> {
  const range = manifest.engines.node;
  return satisfies(process.version, range, { includePrerelease: true })
    ? ok(process.version)
    : { status: "fail", detail: `${process.version} is too old.`, fix: `Install Node ${range}.` };
}

export async function checkGit(folder: string): Promise<CheckResult> {
  const version = await gitVersion(folder);
  if (!satisfies(version, GIT_RANGE))
    return { status: "fail", detail: `${version} is too old.`, fix: `Install git ${GIT_RANGE}.` };
  await requireIdentity(folder, "committer");
  return ok(version);
}

export async function checkSandbox(config: Pick<Config, "sandbox" | "sandboxHosts">): Promise<CheckResult> {
  const unguarded = "The gates run an agent's code with your own rights.";
  if (config.sandbox === "off")
    return { status: "warn", detail: `It is switched off. ${unguarded}`, fix: 'Set "sandbox" to "auto".' };
  const sandbox = await findSandbox(config);
  if (sandbox) return ok(sandbox.program);
  return {
    status: "warn",
    detail: `bubblewrap is missing, or cannot run here. ${unguarded}`,
    fix: "Install bubblewrap. Or run `abcd init --collect manual`, which lets you read the work first.",
  };
}

/** The declared tools that a gate needs, and the program that each command line starts with. */
export async function checkGateTools({ prepare, gates, tools }: Config): Promise<CheckResult> {
  if (gates.length === 0)
    return { status: "warn", detail: "No gates, so nothing checks work.", fix: 'Run `abcd init --gate "<command>"`.' };
  const commands = [...(prepare ? [prepare] : []), ...gates.map(({ run }) => run)];
  // A program named by its path is the repository's own, or is made by `prepare`.
  const started = commands
    .flatMap((command) => commandWords(command).slice(0, 1))
    .filter((word) => /^\w[\w.+-]*$/.test(word) && !SHELL_WORDS.has(word));
  const needed = [...new Set([...started, ...tools.filter((tool) => tool.gates.length > 0).map(({ name }) => name)])];
  const found = await Promise.all(needed.map(findProgram));
  const missing = needed.filter((_, index) => !found[index]);
  if (missing.length === 0) return ok(needed.join(", ") || "The gates name no program on PATH.");
  const steps = missing.map((name) => {
    const setup = tools.find((tool) => tool.name === name)?.setup;
    return setup ? `${name} (a session runs \`${setup}\`)` : name;
  });
  return { status: "fail", detail: `Not on PATH: ${missing.join(", ")}.`, fix: `Install ${steps.join(", ")}.` };
}
