import coerce from "semver/functions/coerce.js";
import * as z from "zod";
import { refusal } from "../../../domain/refusal.ts";
import { askProgram, findProgram } from "../../system/processes.ts";
import { jsonIn } from "../json.ts";

const QUERY_TIMEOUT_MS = 30_000;
const FIRST_WITH_ENVIRONMENTS = "2.1.224";
const NO_CLOUD_WITH = ["api_key", "api_key_helper", "oauth_token"];
export const LOG_IN = "Run `claude auth login` with a claude.ai account.";

export const Account = z.object({
  loggedIn: z.boolean(),
  authMethod: z.string().catch(""),
  apiProvider: z.string().catch("firstParty"),
  subscriptionType: z.string().catch(""),
  loginExpiresAt: z.iso.datetime({ offset: true }).nullable().catch(null),
});
export type Account = z.infer<typeof Account>;

export async function requireTool(connector: string): Promise<string> {
  const tool = await findProgram("claude");
  if (tool) return tool;
  throw refusal(
    "host-tool-missing",
    { connector },
    "claude is not on PATH: `npm install -g @anthropic-ai/claude-code`.",
  );
}

async function askTool(tool: string, args: readonly string[]): Promise<string> {
  return (await askProgram(tool, args, { timeout: QUERY_TIMEOUT_MS })).stdout;
}

export async function requireEnvironmentFlag(connector: string, tool: string): Promise<void> {
  const version = coerce(await askTool(tool, ["--version"]));
  if (version?.compare(FIRST_WITH_ENVIRONMENTS) !== -1) return;
  const detail = `claude is ${version}, and this route needs ${FIRST_WITH_ENVIRONMENTS}. Run \`claude update\`.`;
  throw refusal("host-tool-missing", { connector }, detail);
}

/** Undefined where the tool does not say. */
export async function readAccount(tool: string): Promise<Account | undefined> {
  return Account.safeParse(jsonIn(await askTool(tool, ["auth", "status"]))).data;
}

export function canLaunch({ loggedIn, apiProvider, authMethod }: Account): boolean {
  return loggedIn && apiProvider === "firstParty" && !NO_CLOUD_WITH.includes(authMethod);
}

/** Refuses a login that is known to start no session. Undefined where the tool does not say: the launch will. */
export async function requireLogin(connector: string, tool: string): Promise<Account | undefined> {
  const account = await readAccount(tool);
  if (!account) return undefined;
  const { loggedIn, authMethod, apiProvider, loginExpiresAt } = account;
  if (loginExpiresAt && Date.parse(loginExpiresAt) < Date.now())
    throw refusal("host-login-expired", { connector }, LOG_IN);
  if (!loggedIn) throw refusal("host-login-missing", { connector }, LOG_IN);
  if (canLaunch(account)) return account;
  const what = apiProvider === "firstParty" ? authMethod : apiProvider;
  throw refusal("host-login-missing", { connector }, `claude uses ${what}, which starts no cloud session. ${LOG_IN}`);
}
