import { type Login, UNKNOWN_EXPIRY } from "../../domain/away/login.ts";
import { isRefusal } from "../../domain/refusal.ts";
import { asRfc3339 } from "../../domain/when.ts";
import type { Checkout } from "../git/checkout.ts";
import { findForge } from "./address.ts";
import { request } from "./request.ts";

/** gh's login. GitHub names a token's expiry in a header of each answer, though not for every kind of token. */
export async function readForgeLogin(checkout: Checkout): Promise<Login> {
  const { host, repo } = await findForge(checkout);
  const login: Login = {
    kind: "forge-token",
    scope: ["issues", "pull-requests"],
    expiry: UNKNOWN_EXPIRY,
    fix: `Log in again with \`gh auth login --hostname ${host}\`, or give gh a newer token.`,
  };
  try {
    const { headers } = await request({ host, method: "GET", path: `repos/${repo}` });
    const expiry = asRfc3339(headers.get("github-authentication-token-expiration") ?? "");
    if (expiry) return { ...login, expiry };
    return { ...login, fix: `${host} named no expiry. Look it up in your account's settings there.` };
  } catch (error) {
    if (isRefusal(error, "forge-login")) return { ...login, isMissing: true };
    throw error;
  }
}
