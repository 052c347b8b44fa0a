import type { ForgeAddress } from "../../../domain/forge/records.ts";
import { type OriginAddress, parseOriginUrl } from "../../../domain/origin.ts";
import { refusal } from "../../../domain/refusal.ts";
import type { Checkout } from "../../git/checkout.ts";
import { git } from "../../git/git.ts";
import { askProgram } from "../../system/processes.ts";
import { environment } from "../../system/scope.ts";
import { hasAccountOn } from "./gh.ts";

const GITHUB = "github.com";

const REPO = /^\w[\w-]*\/(?!\.\.?$)[\w.-]+$/;
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3})$/;

/** GitHub also answers as www.github.com, and as ssh.github.com for ssh on port 443. */
function canonicalHost(host: string): string {
  return host.toLowerCase().replace(/^(?:www|ssh)\.(?=github\.com$)/, "");
}

function addressOf({ host, path }: OriginAddress): ForgeAddress | undefined {
  return /^\w[\w.-]*$/.test(host) && REPO.test(path) ? { host: canonicalHost(host), repo: path } : undefined;
}

/** The repository that a remote's URL names, if its host turns out to be a GitHub. */
function addressInRemote(url: string, defaultHost: string): ForgeAddress | undefined {
  const { host, path } = parseOriginUrl(url);
  const isSessionProxy = LOOPBACK.test(host) && path.startsWith("git/");
  return addressOf(isSessionProxy ? { host: defaultHost, path: path.slice("git/".length) } : { host, path });
}

/** Reads GH_REPO as gh does: `owner/name`, `host/owner/name` or a URL. */
function addressInVariable(value: string, defaultHost: string): ForgeAddress | undefined {
  if (value.includes(":")) return addressInRemote(value, defaultHost);
  const hasHost = value.split("/").filter(Boolean).length > 2;
  return addressInRemote(`https://${hasHost ? "" : `${defaultHost}/`}${value}`, defaultHost);
}

function isHostedByGithub(host: string): boolean {
  return host === GITHUB || host.endsWith(".ghe.com");
}

function usesSsh(url: string): boolean {
  return !url.includes("://") || /^(?:git\+)?ssh:/i.test(url);
}

const SSH_TIMEOUT_MS = 5_000;

export async function findGithubAddress(checkout: Checkout): Promise<ForgeAddress | undefined> {
  const override = environment().GH_REPO?.trim();
  const address = override ? addressInVariable(override, defaultHost()) : await addressOfOrigin(checkout);
  if (!address && override) throw refusal("no-forge", { source: "GH_REPO" });
  return address;
}

/** Origin as `owner/name`, where GH_REPO names another owner's repository on the same host. */
export async function findFork(checkout: Checkout, upstream: ForgeAddress): Promise<string | undefined> {
  const origin = environment().GH_REPO?.trim() ? await addressOfOrigin(checkout) : undefined;
  const ownerOf = ({ repo }: ForgeAddress): string | undefined => repo.toLowerCase().split("/")[0];
  return origin?.host === upstream.host && ownerOf(origin) !== ownerOf(upstream) ? origin.repo : undefined;
}

/** The second spelling has been through `insteadOf`, which turns a shorthand such as gh:owner/name into a URL. */
export async function addressOfOrigin({ root, originUrl }: Checkout): Promise<ForgeAddress | undefined> {
  return (await forgeAt(originUrl)) ?? forgeAt(await git(root, ["ls-remote", "--get-url", "origin"]));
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
  const { stdout } = await askProgram("ssh", ["-G", alias], { timeout: SSH_TIMEOUT_MS });
  const host = /^hostname (\S+)$/m.exec(stdout)?.[1];
  return host && canonicalHost(host);
}
