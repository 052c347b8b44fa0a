import { sweepLogins } from "../../activities/away/logins.ts";
import type { Checkout } from "../../activities/git/checkout.ts";
import type { Connector } from "../../activities/hosts/host.ts";
import { thisComputer } from "../../activities/hosts/registry.ts";
import type { Project } from "../../activities/project/project.ts";
import type { Stall } from "../../domain/away/stall.ts";
import { sweep } from "../../domain/away/sweep.ts";
import { readSituation } from "./situation.ts";

/** All that will stall before `until`, and then all that cannot be told. Only the logins of `used` are asked after. */
export async function sweepUntil(
  checkout: Checkout,
  { config, connectors }: Project,
  until: Date,
  used: readonly Connector[] = connectors,
): Promise<Stall[]> {
  const now = new Date();
  const [logins, situation] = await Promise.all([sweepLogins(checkout, used, now, until), readSituation(checkout)]);
  const work = sweep(situation, {
    now,
    until,
    localConnectors: connectors.filter(({ kind }) => kind === thisComputer.kind).map(({ name }) => name),
    collectsItself: config.collect === "auto",
    keepAwake: keepAwake(Math.ceil((until.getTime() - now.getTime()) / 1000)),
  });
  return [...logins, ...work].sort((a, b) => Number(a.status === "unknown") - Number(b.status === "unknown"));
}

function keepAwake(seconds: number): string {
  const command = process.platform === "darwin" ? `caffeinate -i -t ${seconds}` : `systemd-inhibit sleep ${seconds}`;
  return `Leave it plugged in and open, with \`${command}\` running. Otherwise this goes on when it wakes.`;
}
