import { appendFile, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { writableLocalPath } from "../../adapters/git/checkout.ts";
import { agentProgram } from "../../adapters/hosts/agent-registry.ts";
import type { Connector } from "../../adapters/hosts/host.ts";
import { localHost } from "../../adapters/hosts/registry.ts";
import { maskText } from "../../adapters/scan/text.ts";
import { logTail, readText } from "../../adapters/system/files.ts";
import { findProgram, isRoot } from "../../adapters/system/processes.ts";
import { runLogged } from "../../adapters/system/run-logged.ts";
import { type Environment, environment } from "../../adapters/system/scope.ts";
import type { Config } from "../../domain/config.ts";
import { refusal } from "../../domain/refusal.ts";
import { indented, shellWord } from "../../domain/text.ts";
import { gitFolders, giveCheckout, openWayTo, shareCertificates, trustForRoot } from "./access.ts";
import { HOW_TO_LEAVE_ROOT, setAuthor } from "./author.ts";
import { installSessionHooks } from "./hooks.ts";
import { describeAbsentPrograms, managerVariables, pathsOfTools, programsOfRoot, whyProgramsFail } from "./programs.ts";
import { ensureUser, readMachineState, writeMachineState } from "./user.ts";

export type SayLine = (line: string) => void;

/** Prepares a session's machine, and says each thing as it is put in place. Harmless run twice. */
export async function setUpMachine(root: string, config: Config, connector: Connector, say: SayLine): Promise<void> {
  const { kind, driver } = connector;
  await installSessionHooks(root, config, connector);
  say("The push hook is on.");
  // A local session runs on the person's own computer, and has their identity already.
  if (kind === localHost.kind) return;

  // Tools come before the author, since gh may be one of them.
  for (const tool of config.tools) say(await installTool(root, tool));
  for (const line of (await driver.setUp?.(root)) ?? []) say(line);
  const author = await setAuthor(root, config.attribution, driver.senderLogin?.());
  say(author.line);
  // Last, so that the user is also given what the steps above made.
  const variables = isRoot() ? await prepareUser(root, config, author.variables, say) : author.variables;
  await handToLaterShells(variables, say);
}

/** Gives the variables that the user's commands need. */
async function prepareUser(root: string, config: Config, identity: Environment, say: SayLine): Promise<Environment> {
  const { user, isNew } = await ensureUser();
  say(isNew ? `Created the user ${user.name}, without sudo.` : `The user ${user.name} exists, without sudo.`);
  await trustForRoot(root);
  say("Root's git trusts the checkout.");
  const programs = await programsOfRoot(config);
  const files = (await Promise.all([...programs, ...config.tools.map(({ name }) => name)].map(findProgram))).flatMap(
    (path) => path ?? [],
  );
  for (const folder of await openWayTo(
    [root, ...(await gitFolders(root)), process.execPath, ...files, ...pathsOfTools()],
    user,
  ))
    say(`Let ${user.name} pass through ${folder}.`);
  const certificates = await shareCertificates(root, user);
  for (const name of Object.keys(certificates))
    say(`Copied the certificates of ${name} to where ${user.name} can read them.`);

  const variables = {
    ...(await readMachineState(root))?.variables,
    ...identity,
    ...certificates,
    ...managerVariables(),
  };
  await writeMachineState(root, { user, variables, programs });
  await giveCheckout(root, user);
  say(`The checkout belongs to ${user.name}.`);
  say(HOW_TO_LEAVE_ROOT);
  return variables;
}

async function handToLaterShells(variables: Environment, say: SayLine): Promise<void> {
  const file = agentProgram.shellStartFile();
  const lines = Object.entries(variables).map(([name, value = ""]) => `export ${name}=${shellWord(value)}`);
  if (!file || lines.length === 0) return;
  const text = `\n${lines.join("\n")}\n`;
  if (!(await readText(file))?.endsWith(text)) await appendFile(file, text);
  say(`Later shells get ${Object.keys(variables).join(", ")}.`);
}

const INSTALL_TIMEOUT_MS = 8 * 60_000;

/** Runs a missing tool's set-up step, and gives a line on how it went. Whether the session can do without is for `env-check`. */
async function installTool(root: string, tool: Config["tools"][number]): Promise<string> {
  const { name, setup } = tool;
  if (await findProgram(name)) return `${name} is installed.`;
  if (!setup) return describeMissingTool(tool);

  const folder = await writableLocalPath(root, "cloud");
  await mkdir(folder, { recursive: true });
  const log = join(folder, "install.log");
  const env = { DEBIAN_FRONTEND: "noninteractive", ...environment() };
  const setting = { clone: root, env, wrapper: [], processFile: join(folder, "install-process.json") };
  const { failure } = await runLogged({ run: setup, timeout: INSTALL_TIMEOUT_MS }, setting, log);
  if (!failure && (await findProgram(name))) return `Installed ${name}.`;
  const output = indented(await maskText(await logTail(log)));
  return `The set-up step of ${name} ${failure ?? "did not put it on PATH"}.\n${output}`.trimEnd();
}

/** Gives a line for each missing tool, and refuses root or a machine that lacks a gate's tool. Writes nothing. */
export async function checkEnvironment(root: string, config: Config): Promise<string[]> {
  if (isRoot()) throw refusal("session-as-root", {});
  const { tools } = config;
  const paths = await Promise.all(tools.map(({ name }) => findProgram(name)));
  const missing = tools.filter((_, index) => !paths[index]);
  const lines = missing.map(describeMissingTool);
  const optional = tools.flatMap(({ name, gates }) => (gates.length === 0 ? [name] : []));
  const broken = await whyProgramsFail(
    ((await readMachineState(root))?.programs ?? []).filter((name) => !optional.includes(name)),
  );
  if (broken.length > 0 || missing.some(({ gates }) => gates.length > 0))
    throw refusal("gate-tool-missing", {}, [...lines, ...broken].join("\n"));
  return [...lines, ...(await describeAbsentPrograms(config))];
}

function describeMissingTool({ name, gates, setup }: Config["tools"][number]): string {
  const need = gates.length === 0 ? "No gate needs it." : `Gates that need it: ${gates.join(", ")}.`;
  return `${name} is missing. ${need} ${setup ? `Its set-up step: ${setup}` : "It has no set-up step."}`;
}
