import { requireAdmittedFiles } from "../../adapters/gates/admitted.ts";
import { findSandbox } from "../../adapters/gates/sandbox.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import type { Origin } from "../../adapters/git/fetch.ts";
import { requireIdentity } from "../../adapters/git/own-commits.ts";
import type { Connector } from "../../adapters/hosts/host.ts";
import { localHost } from "../../adapters/hosts/registry.ts";
import { branchInTheWay } from "../../adapters/landing/local-branch.ts";
import { wantsSignatures } from "../../adapters/origin/probe.ts";
import { isPerson } from "../../domain/attribution.ts";
import { blocksBranch, landingBranch, reservationBranch } from "../../domain/branches.ts";
import type { Config } from "../../domain/config.ts";
import type { ItemId } from "../../domain/ids.ts";
import { CONFIG_PATH } from "../../domain/paths.ts";
import { refusal } from "../../domain/refusal.ts";

// What can be known before a session is paid for, and would stop its work from coming back. With no item, it holds for any.

const ANY_ITEM = "<item>" as ItemId;

export async function requireSessionCanPush(
  { root }: Checkout,
  { branches, others }: Origin,
  { attribution }: Config,
  { kind, wipPrefix }: Connector,
  item = ANY_ITEM,
): Promise<void> {
  for (const branch of [wipPrefix + item, reservationBranch(item)]) {
    const other = [...branches.keys(), ...others.keys()].find((name) => blocksBranch(name, branch));
    if (other) throw refusal("origin-branch-blocked", { branch, other });
  }
  if (kind === localHost.kind && attribution === "person" && !isPerson(await requireIdentity(root, "author"), "author"))
    throw refusal("sender-not-person", {});
}

export async function requireCollectable({ root }: Checkout, config: Config, item = ANY_ITEM): Promise<void> {
  const branch = landingBranch(item);
  const [other] = await Promise.all([
    branchInTheWay(root, branch),
    requireIdentity(root, "committer"),
    requireAdmittedFiles(root),
  ]);
  if (other) throw refusal("landing-branch-blocked", { branch, other, command: "the command again" });
  if (config.sandbox === "required" || config.sandboxHosts) await findSandbox(config);
}

/** What may keep the work from coming back, depending on how the host is set up. */
export function warningsOn(
  checkout: Checkout,
  { attribution }: Config,
  connector: Connector,
): { detail: string; fix: string }[] {
  const { name, kind, wipPrefix, commitsAsItself, driver } = connector;
  const unsigned = {
    detail: `origin takes only signed commits below ${wipPrefix}, and a hosted session does not have your key.`,
    fix: `Unless the host signs them, exempt ${wipPrefix}* from that rule. What lands is signed here.`,
  };
  const foreign = {
    detail: `The host of ${name} commits as itself, and such work is refused.`,
    fix: `Set "attribution": "adopt" in ${CONFIG_PATH}, to have it remade under your name.`,
  };
  const pushesUnsigned = kind !== localHost.kind && !driver.isTakenFromHost && wantsSignatures(checkout, wipPrefix);
  return [...(pushesUnsigned ? [unsigned] : []), ...(commitsAsItself && attribution === "person" ? [foreign] : [])];
}
