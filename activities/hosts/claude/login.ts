import { type Login, UNKNOWN_EXPIRY } from "../../../domain/away/login.ts";
import { readToken } from "../token.ts";
import type { Route } from "./route.ts";
import { canLaunch, LOG_IN, readAccount, requireTool } from "./tool.ts";

const LOGIN: Login = { kind: "host-login", scope: ["model-service"], expiry: UNKNOWN_EXPIRY, fix: LOG_IN };

export async function readLogin(connector: string, route: Route, root: string): Promise<Login> {
  if (route.name === "routine") {
    return readToken(connector, route.token, root).then(
      () => ({ ...LOGIN, fix: "The host does not say when a routine's token expires. Look at the routine's page." }),
      () => ({ ...LOGIN, isMissing: true, fix: "Provide the routine's token. `abcd doctor` says how." }),
    );
  }
  const account = await readAccount(await requireTool(connector));
  const expiry = account?.loginExpiresAt ?? UNKNOWN_EXPIRY;
  if (account && !canLaunch(account)) return { ...LOGIN, expiry, isMissing: true };
  if (account?.loginExpiresAt) return { ...LOGIN, expiry };
  return {
    ...LOGIN,
    fix: `claude does not say, and a login lasts 30 days at most. If yours is old, renew it. ${LOG_IN}`,
  };
}
