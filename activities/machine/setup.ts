import { appendFile } from "node:fs/promises";
import type { Config } from "../../domain/config.ts";
import { HOW_TO_LEAVE_ROOT } from "../../domain/machine.ts";
import { shellWord } from "../../domain/text.ts";
import { agentProgram } from "../hosts/agent-registry.ts";
import type { Connector } from "../hosts/host.ts";
import { thisComputer } from "../hosts/registry.ts";
import { installPushHook } from "../push-hook/install.ts";
import { readText } from "../system/files.ts";
import { findProgram } from "../system/find-program.ts";
import { isRoot } from "../system/processes.ts";
import type { Environment } from "../system/scope.ts";
import { giveCheckout, openWayTo, shareCertificates, trustForRoot } from "./access.ts";
import { setAuthor } from "./author.ts";
import { readMachineState, writeMachineState } from "./state.ts";
import { installTool } from "./tools.ts";
import { ensureUser } from "./user.ts";

type Say = (line: string) => void;

/** Prepares a session's machine, and says each thing as it is put in place. Harmless run twice. */
export async function setUp(root: string, config: Config, { kind, driver }: Connector, say: Say): Promise<void> {
  await installPushHook(root);
  say("The push hook is on.");
  // A local session runs on the person's own computer, and has their identity already.
  if (kind === thisComputer.kind) return;

  // Tools come before the author, since gh may be one of them.
  for (const tool of config.tools) say(await installTool(root, tool));
  for (const line of (await driver.setUp?.(root)) ?? []) say(line);
  const author = await setAuthor(root, driver.senderLogin?.());
  say(author.line);
  // Last, so that the user is also given what the steps above made.
  const variables = isRoot() ? await prepareUser(root, config, author.variables, say) : author.variables;
  await handToLaterShells(variables, say);
}

/** Gives the variables that the user's commands need. */
async function prepareUser(root: string, { tools }: Config, identity: Environment, say: Say): Promise<Environment> {
  const { user, isNew } = await ensureUser();
  say(isNew ? `Created the user ${user.name}, without sudo.` : `The user ${user.name} exists, without sudo.`);
  await trustForRoot(root);
  say("Root's git trusts the checkout.");
  const programs = (await Promise.all(tools.map(({ name }) => findProgram(name)))).flatMap((path) => path ?? []);
  for (const folder of await openWayTo([root, process.execPath, ...programs], user))
    say(`Let ${user.name} pass through ${folder}.`);
  const certificates = await shareCertificates(root, user);
  for (const name of Object.keys(certificates))
    say(`Copied the certificates of ${name} to where ${user.name} can read them.`);

  const variables = { ...(await readMachineState(root))?.variables, ...identity, ...certificates };
  await writeMachineState(root, { user, variables });
  await giveCheckout(root, user);
  say(`The checkout belongs to ${user.name}.`);
  say(HOW_TO_LEAVE_ROOT);
  return variables;
}

async function handToLaterShells(variables: Environment, say: Say): Promise<void> {
  const file = agentProgram.shellStartFile();
  const lines = Object.entries(variables).map(([name, value = ""]) => `export ${name}=${shellWord(value)}`);
  if (!file || lines.length === 0) return;
  const text = `\n${lines.join("\n")}\n`;
  if (!(await readText(file))?.endsWith(text)) await appendFile(file, text);
  say(`Later shells get ${Object.keys(variables).join(", ")}.`);
}
