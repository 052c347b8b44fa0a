import { execa } from "execa";
import {
  addressInRemote,
  addressInVariable,
  canonicalHost,
  type ForgeAddress,
  GITHUB,
  isHostedByGithub,
  usesSsh,
} from "../../domain/forge/address.ts";
import { parseOriginUrl } from "../../domain/origin.ts";
import { refusal } from "../../domain/refusal.ts";
import type { Checkout } from "../git/checkout.ts";
import { git } from "../git/git.ts";
import { cancelSignal, environment } from "../system/scope.ts";
import { hasAccountOn } from "./gh.ts";

const SSH_TIMEOUT_MS = 5_000;

export async function findForge({ root, originUrl }: Checkout): Promise<ForgeAddress> {
  const override = environment().GH_REPO?.trim();
  const address = override
    ? addressInVariable(override, defaultHost())
    : // The second spelling has been through `insteadOf`, which turns a shorthand such as gh:owner/name into a URL.
      ((await forgeAt(originUrl)) ?? (await forgeAt(await git(root, ["ls-remote", "--get-url", "origin"]))));
  if (!address) throw refusal("no-forge", { source: override ? "GH_REPO" : "origin" });
  return address;
}

function defaultHost(): string {
  return canonicalHost(environment().GH_HOST || GITHUB);
}

async function forgeAt(url: string): Promise<ForgeAddress | undefined> {
  const address = addressInRemote(url, defaultHost());
  if (!address || (await isGithub(address.host))) return address;
  const host = usesSsh(url) ? await hostBehindAlias(address.host) : undefined;
  return host && (await isGithub(host)) ? { ...address, host } : undefined;
}

/** A host is never tried on the off chance: gh would send it GH_ENTERPRISE_TOKEN, whoever runs it. */
async function isGithub(host: string): Promise<boolean> {
  const actionsHost = parseOriginUrl(`${environment().GITHUB_SERVER_URL ?? ""}/`).host;
  return isHostedByGithub(host) || host === defaultHost() || host === actionsHost || hasAccountOn(host);
}

/** `ssh -G` prints the settings for a host, and connects to nothing. */
async function hostBehindAlias(alias: string): Promise<string | undefined> {
  const { stdout } = await execa("ssh", ["-G", alias], {
    env: environment(),
    extendEnv: false,
    cwd: "/",
    stdin: "ignore",
    timeout: SSH_TIMEOUT_MS,
    cancelSignal: cancelSignal(),
    reject: false,
  });
  const host = /^hostname (\S+)$/m.exec(stdout)?.[1];
  return host && canonicalHost(host);
}
