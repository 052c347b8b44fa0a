import { type Login, UNKNOWN_EXPIRY } from "../../domain/away/login.ts";
import { inBrief, isBy, loginStalls, type Stall, stall, unknown } from "../../domain/away/stall.ts";
import { parseOriginUrl } from "../../domain/origin.ts";
import { asRefusal, isRefusal } from "../../domain/refusal.ts";
import { check } from "../doctor/check.ts";
import { readForgeLogin } from "../forge/login.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Connector } from "../hosts/host.ts";

const RUN_DOCTOR = "Run `abcd doctor`, and mend that row.";

/** For a host that abcd cannot ask, such as a script connector's or a local agent's. */
const UNASKED: Login = {
  kind: "host-login",
  scope: ["model-service"],
  expiry: UNKNOWN_EXPIRY,
  fix: "abcd cannot ask this connector. Check the login with the agent's or the host's own tool.",
};

const GIT_LOGIN: Login = {
  kind: "forge-token",
  scope: ["contents-write"],
  expiry: UNKNOWN_EXPIRY,
  fix: "git does not say how long its login lasts. See that a push will ask for no passphrase while you are away.",
};

/** What the connectors', gh's and git's logins will stall. It spends nothing and starts no session. */
export async function sweepLogins(
  checkout: Checkout,
  connectors: readonly Connector[],
  now: Date,
  until: Date,
): Promise<Stall[]> {
  const found = await Promise.all([
    ...connectors.map((connector) => connectorStalls(checkout, connector, now, until)),
    readForgeLogin(checkout).then((login) => loginStalls("gh", login, now, until), forgeUnasked),
  ]);
  const isOnThisComputer = parseOriginUrl(checkout.originUrl).host === "";
  return [...found.flat(), ...(isOnThisComputer ? [] : loginStalls("git", GIT_LOGIN, now, until))];
}

async function connectorStalls(
  checkout: Checkout,
  { name, driver }: Connector,
  now: Date,
  until: Date,
): Promise<Stall[]> {
  const subject = `connector ${name}`;
  // Whatever keeps the login from being read is also a row of the diagnosis.
  const login = (await driver.login?.(checkout).catch(() => undefined)) ?? UNASKED;
  const stalls = loginStalls(subject, login, now, until);
  // The diagnosis would only repeat that, in words that may say where the credential is kept.
  if (login.isMissing || isBy(login.expiry, now)) return stalls;
  const rows = await check(subject, async () => (await driver.diagnose?.(checkout)) ?? []);
  const faults = rows.flatMap((row): Stall[] => {
    if (row.status === "ok") return [];
    return row.status === "warn"
      ? [unknown("connector", subject, `The check "${row.name}" is in doubt.`, RUN_DOCTOR)]
      : [stall("connector", subject, `It can launch nothing: the check "${row.name}" fails.`, RUN_DOCTOR)];
  });
  return [...faults, ...stalls];
}

function forgeUnasked(error: unknown): Stall[] {
  if (isRefusal(error, "no-forge")) return [];
  const { why, fix } = inBrief(asRefusal(error).reason, "abcd doctor");
  return [unknown("credential", "gh", `Its login could not be checked. ${why}`, fix)];
}
