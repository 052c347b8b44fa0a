import { openForge } from "../adapters/forges/registry.ts";
import type { Checkout } from "../adapters/git/checkout.ts";
import { fetchOrigin } from "../adapters/git/fetch.ts";
import { workingTree } from "../adapters/git/tree.ts";
import type { Connector } from "../adapters/hosts/host.ts";
import { localHost } from "../adapters/hosts/registry.ts";
import { type Project, readProject, readPublishedProject } from "../adapters/project/project.ts";
import {
  isDueBy,
  type Login,
  loginStalls,
  type Stall,
  shortReason,
  stall,
  UNKNOWN_EXPIRY,
  unknownStall,
} from "../domain/away/stall.ts";
import { sweep } from "../domain/away/sweep.ts";
import type { ScheduleFacts } from "../domain/drain/schedule.ts";
import { parseOriginUrl } from "../domain/origin.ts";
import { asRefusal, ifRefused, isRefusal } from "../domain/refusal.ts";
import { currentCheckout } from "./checkout.ts";
import { runCheck } from "./doctor/check.ts";
import { readScheduleFacts } from "./rows/schedule.ts";
import { readSituation } from "./rows/situation.ts";
import { refuseAfterSyncNote } from "./rows/sync.ts";

export async function findStalls(until: Date): Promise<{ stalls: Stall[]; schedule: ScheduleFacts | null }> {
  const checkout = await currentCheckout();
  const stalls = await sweepUntil(checkout, await projectOf(checkout).catch(refuseAfterSyncNote), until);
  // The sweep has named whatever keeps it from being read.
  return { stalls, schedule: await readScheduleFacts(checkout).catch(() => null) };
}

/** All that will stall before `until`, and then all that cannot be told. Only the logins of `used` are asked after. */
export async function sweepUntil(
  checkout: Checkout,
  { config, connectors }: Project,
  until: Date,
  used: readonly Connector[] = connectors,
): Promise<Stall[]> {
  const now = new Date();
  const [logins, situation] = await Promise.all([
    sweepLogins(checkout, used, now, until, config.trackingIssue !== undefined),
    readSituation(checkout),
  ]);
  const work = sweep(situation, {
    now,
    until,
    localConnectors: connectors.filter(({ kind }) => kind === localHost.kind).map(({ name }) => name),
    collectsItself: config.collect === "auto",
    keepAwake: keepAwake(Math.ceil((until.getTime() - now.getTime()) / 1000)),
  });
  return [...logins, ...work].sort((a, b) => Number(a.status === "unknown") - Number(b.status === "unknown"));
}

function keepAwake(seconds: number): string {
  const command = process.platform === "darwin" ? `caffeinate -i -t ${seconds}` : `systemd-inhibit sleep ${seconds}`;
  return `Leave it plugged in and open, with \`${command}\` running. Otherwise this goes on when it wakes.`;
}

/** With origin out of reach, which the sweep lists, the working tree's set-up says whose logins to ask after. */
async function projectOf(checkout: Checkout): Promise<Project> {
  const origin = await fetchOrigin(checkout).catch(ifRefused("origin-unreachable"));
  return origin ? readPublishedProject(checkout.root, origin) : readProject(workingTree(checkout.root));
}

const RUN_DOCTOR = "Run `abcd doctor`, and mend that row.";

/** For a host that abcd cannot ask, such as a script connector's or a local agent's. */
const UNKNOWN_HOST_LOGIN: Login = {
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

/** What the connectors', the forge's and git's logins will stall. It spends nothing and starts no session. */
export async function sweepLogins(
  checkout: Checkout,
  connectors: readonly Connector[],
  now: Date,
  until: Date,
  needsForge = false,
): Promise<Stall[]> {
  const found = await Promise.all([
    ...connectors.map((connector) => connectorStalls(checkout, connector, now, until)),
    forgeStalls(checkout, now, until, needsForge),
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
  const login = (await driver.login?.(checkout).catch(() => undefined)) ?? UNKNOWN_HOST_LOGIN;
  const stalls = loginStalls(subject, login, now, until);
  // The diagnosis would only repeat that, in words that may say where the credential is kept.
  if (login.isMissing || isDueBy(login.expiry, now)) return stalls;
  const rows = await runCheck(subject, async () => (await driver.diagnose?.(checkout)) ?? []);
  const faults = rows.flatMap((row): Stall[] => {
    if (row.status === "ok") return [];
    return row.status === "warn"
      ? [unknownStall("connector", subject, `The check "${row.name}" is in doubt.`, RUN_DOCTOR)]
      : [stall("connector", subject, `It can launch nothing: the check "${row.name}" fails.`, RUN_DOCTOR)];
  });
  return [...faults, ...stalls];
}

async function forgeStalls(checkout: Checkout, now: Date, until: Date, isNeeded: boolean): Promise<Stall[]> {
  let subject = "gh";
  try {
    const forge = await openForge(checkout);
    subject = forge.kind.client;
    return loginStalls(subject, await forge.readLogin(), now, until);
  } catch (error) {
    // Ledger items need no forge, so a login that was never set up is no stall.
    if (isRefusal(error, "no-forge") || (!isNeeded && isRefusal(error, "forge-no-login", "glab-missing"))) return [];
    const { why, fix } = shortReason(asRefusal(error).reason, "abcd doctor");
    return [unknownStall("credential", subject, `Its login could not be checked. ${why}`, fix)];
  }
}
