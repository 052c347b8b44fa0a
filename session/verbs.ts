import { existsSync } from "node:fs";
import { constants as osConstants } from "node:os";
import { execa } from "execa";
import { repositoryRoot } from "../adapters/git/checkout.ts";
import { readAgentOutput } from "../adapters/hosts/registry.ts";
import { chooseConnector } from "../adapters/project/project.ts";
import { isRoot } from "../adapters/system/processes.ts";
import { isAllReported } from "../adapters/working-copy/session-state.ts";
import type { BriefValues } from "../domain/brief.ts";
import { refusal } from "../domain/refusal.ts";
import type { Usage } from "../domain/usage.ts";
import { type BeginResult, begin } from "./begin.ts";
import { detectSession } from "./detect.ts";
import { installScreen } from "./guard/tool-call.ts";
import { type HandBackInput, type HandBackResult, handBack } from "./hand-back.ts";
import { asUserWhoCanPush, dropRoot, dropRootToRead, openWorkingCopy } from "./machine/drop-root.ts";
import { checkEnvironment, type SayLine, setUpMachine } from "./machine/set-up.ts";
import { currentSession } from "./state.ts";

// What each verb of a session does with the checkout that it is run in.

/** guard/screen.ts, bundled. The build puts it here. */
declare const SCREEN_CODE: string;

export async function beginSession(values: BriefValues): Promise<BeginResult & { user: string | null }> {
  const root = await repositoryRoot(process.cwd());
  const user = await dropRoot(root);
  return { ...(await begin(root, values).finally(() => installScreen(root, SCREEN_CODE))), user: user?.name ?? null };
}

export async function handBackSession(input: HandBackInput): Promise<HandBackResult> {
  const root = await repositoryRoot(process.cwd());
  return asUserWhoCanPush(root, () => handBack(root, input));
}

/** A machine that is used again may still hold the state of an earlier attempt. */
export async function hasReported(attempt: string | undefined): Promise<boolean> {
  const root = await repositoryRoot(process.cwd());
  const session = await currentSession(root);
  return session !== undefined && (attempt ?? session.attempt) === session.attempt && isAllReported(root, session);
}

/** Gives the connector's name, or null where none recognises its session and nothing was changed. */
export async function setUpSession(name: string | undefined, force: boolean, say: SayLine): Promise<string | null> {
  const root = await repositoryRoot(process.cwd());
  const { project, connector: recognising } = await detectSession(root, { connector: name });
  const named = name === undefined ? undefined : chooseConnector(project, name);
  const connector = force ? named : recognising;
  if (connector) await setUpMachine(root, project.config, connector, say);
  return connector?.name ?? null;
}

export async function listMissingTools(): Promise<string[]> {
  const root = await repositoryRoot(process.cwd());
  const { project } = await detectSession(root);
  await dropRootToRead(root);
  return checkEnvironment(root, project.config);
}

const SIGNAL_BASE = 128;

/** Gives the command's exit code, as a shell would. */
export async function runAsUser(
  [program = "", ...args]: readonly string[],
  stdout: "inherit" | NodeJS.WriteStream,
): Promise<number> {
  await openWorkingCopy();
  if (isRoot()) throw refusal("session-as-root", {});
  const { exitCode, signal, code } = await execa(program, args, {
    stdio: ["inherit", stdout, "inherit"],
    reject: false,
  });
  const exit = signal ? SIGNAL_BASE + osConstants.signals[signal] : exitCode;
  if (exit === undefined) throw refusal("command-not-started", { program, problem: code ?? "unknown" });
  return exit;
}

export async function readUsage(file: string): Promise<Usage | null> {
  if (!existsSync(file)) throw refusal("file-unreadable", { file, problem: "it does not exist" });
  return (await readAgentOutput(file)).usage;
}
