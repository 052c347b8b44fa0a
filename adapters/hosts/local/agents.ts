import { basename, resolve } from "node:path";
import type { Diagnosis } from "../../../domain/diagnosis.ts";
import { refusal } from "../../../domain/refusal.ts";
import { shellWord } from "../../../domain/text.ts";
import { findProgram, isRoot } from "../../system/processes.ts";
import type { Environment } from "../../system/scope.ts";
import { diagnosisOf, type Offer } from "../host.ts";

/**
 * The agents that abcd knows, each reading its brief on stdin. Any stricter mode either waits for a person to allow
 * a command, or closes .git and the network, so that the agent could not commit and push. Only their JSON output has the usage.
 */
export const AGENT_COMMANDS = {
  claude: ["claude", "-p", "--permission-mode", "bypassPermissions", "--output-format", "json"],
  codex: ["codex", "exec", "--sandbox", "danger-full-access", "--json", "-"],
} as const;

const CAP_FLAG = "--max-budget-usd";

/** Of these programs, only Claude Code can keep to a sum. A lower cap of the person's stands. */
export function withCap(agent: readonly string[], maxUsd: number | undefined): readonly string[] {
  if (maxUsd === undefined || basename(agent[0] ?? "") !== "claude") return agent;
  const own = new RegExp(`${CAP_FLAG}[ =](\\S+)`).exec(agent.join(" "))?.[1];
  return Number(own) <= maxUsd ? agent : [...agent, CAP_FLAG, String(maxUsd)];
}

/** For a known program that has been declared without the flag that makes it print its usage. */
function adviceOnUsage(agent: readonly string[]): string {
  const flag = { claude: "--output-format json", codex: "--json" }[basename(agent[0] ?? "")];
  return flag && !agent.some((word) => word.includes("json"))
    ? ` Add \`${flag}\` to its command to see what its sessions use.`
    : "";
}

/** What an agent sets for the programs that it starts. A person's own settings and keys are not among them. */
const SET_BY_AN_AGENT = [
  /^(AI_AGENT|CLAUDECODE|CLAUDE_(PID|ENV_FILE|PROJECT_DIR))$/,
  /^CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|REMOTE|REMOTE_SESSION_ID|SESSION_(ID|ATTENDED))$/,
  /^CLAUDE_CODE_(CHILD|MESSAGING|STARTER)_/,
  /^CODEX_(CI|THREAD_ID|SESSION_ID|SANDBOX|SANDBOX_NETWORK_DISABLED)$/,
];

/** Where an agent ran `abcd send`, the new one must not take itself for a part of that agent's session. */
export function outsideAnyAgent(environment: Environment): Environment {
  return Object.fromEntries(
    Object.entries(environment).filter(([name]) => !SET_BY_AN_AGENT.some((pattern) => pattern.test(name))),
  );
}

/** Only looks on PATH: no agent is run. */
export async function offerAgent(typed: string | undefined): Promise<Offer<{ agent: string[] }>> {
  const command = typed?.trim();
  const agent = command ? wordsOf(command) : await installedAgent();
  if (!agent) {
    const known = Object.keys(AGENT_COMMANDS).join(" or ");
    return {
      settings: undefined,
      isReady: false,
      advice: [`Install ${known}, or name an agent with \`--agent "<command>"\`.`],
    };
  }
  return {
    settings: { agent },
    isReady: true,
    advice: [],
    warning: `Each send runs \`${agent.map(shellWord).join(" ")}\` on this computer, unattended, in no sandbox and with your rights: without asking, it can run any command, read and change whatever you can, and use your logins. Send only items that you trust.`,
  };
}

async function installedAgent(): Promise<string[] | undefined> {
  for (const command of Object.values(AGENT_COMMANDS)) if (await findProgram(command[0])) return [...command];
  return undefined;
}

/** A known agent's bare name gets its flags. A command with quotes or other shell syntax is kept whole, for a shell. */
function wordsOf(command: string): string[] {
  const known = Object.values(AGENT_COMMANDS).find(([program]) => program === command);
  if (known) return [...known];
  return /^[\w\s@%+:,./-]+$/.test(command) ? command.split(/\s+/) : ["sh", "-c", command];
}

/** Where the agent's program is. A relative path starts from `root`. */
export async function requireAgent(
  connector: string,
  [program = ""]: readonly string[],
  root: string,
): Promise<string> {
  const found = await findProgram(program.includes("/") ? resolve(root, program) : program);
  if (!found) throw refusal("host-tool-missing", { connector }, `${program} is not an executable file, nor on PATH.`);
  return found;
}

export function requireOrdinaryUser(): void {
  if (isRoot()) throw refusal("running-as-root", { what: "A local session" });
}

export async function diagnoseAgent(connector: string, agent: readonly string[], root: string): Promise<Diagnosis[]> {
  return [
    await diagnosisOf(`${connector} agent`, async () => {
      const program = await requireAgent(connector, agent, root);
      requireOrdinaryUser();
      return `${program}, which acts with your rights. Its login is not checked.${adviceOnUsage(agent)}`;
    }),
  ];
}
