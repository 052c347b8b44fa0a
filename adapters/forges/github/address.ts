import type { ForgeAddress } from "../../../domain/forge/records.ts";
import { type OriginAddress, parseOriginUrl } from "../../../domain/origin.ts";
import { refusal } from "../../../domain/refusal.ts";
import { environment } from "../../system/scope.ts";
import { hostBehindAlias, inEitherSpelling, type RemoteUrl, usesSsh } from "../remote.ts";
import { hasAccountOn } from "./gh.ts";

const GITHUB = "github.com";
export const PUBLIC_HOSTS = /^(?:(?:www|ssh)\.)?github\.com$|\.ghe\.com$/;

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

export async function findGithubAddress(checkout: RemoteUrl, isNamed: boolean): Promise<ForgeAddress | undefined> {
  const override = environment().GH_REPO?.trim();
  const address = override ? addressInVariable(override, defaultHost()) : await addressOfOrigin(checkout, isNamed);
  if (!address && override) throw refusal("no-forge", { source: "GH_REPO" });
  return address;
}

/** Origin as `owner/name`, where GH_REPO names another owner's repository on the same host. */
export async function findFork(
  checkout: RemoteUrl,
  isNamed: boolean,
  upstream: ForgeAddress,
): Promise<string | undefined> {
  const origin = environment().GH_REPO?.trim() ? await addressOfOrigin(checkout, isNamed) : undefined;
  const ownerOf = ({ repo }: ForgeAddress): string | undefined => repo.toLowerCase().split("/")[0];
  return origin?.host === upstream.host && ownerOf(origin) !== ownerOf(upstream) ? origin.repo : undefined;
}

export function addressOfOrigin(origin: RemoteUrl, isNamed = false): Promise<ForgeAddress | undefined> {
  return inEitherSpelling(origin, isNamed, (url) => forgeAt(url, isNamed));
}

function defaultHost(): string {
  return canonicalHost(environment().GH_HOST || GITHUB);
}

async function forgeAt(url: string, isNamed: boolean): Promise<ForgeAddress | undefined> {
  const address = addressInRemote(url, defaultHost());
  if (!address || (await isGithub(address.host))) return address;
  const behind = usesSsh(url) ? await hostBehindAlias(address.host) : undefined;
  const host = canonicalHost(behind ?? address.host);
  return isNamed || (host !== address.host && (await isGithub(host))) ? { ...address, host } : undefined;
}

/** A host is never tried on the off chance: gh would send it GH_ENTERPRISE_TOKEN, whoever runs it. */
async function isGithub(host: string): Promise<boolean> {
  const actionsHost = parseOriginUrl(`${environment().GITHUB_SERVER_URL ?? ""}/`).host;
  return PUBLIC_HOSTS.test(host) || host === defaultHost() || host === actionsHost || hasAccountOn(host);
}
