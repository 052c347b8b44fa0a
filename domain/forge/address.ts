import { type OriginAddress, parseOriginUrl } from "../origin.ts";

export interface ForgeAddress {
  readonly host: string;
  /** `owner/name`. Safe in a URL's path. */
  readonly repo: string;
}

export const GITHUB = "github.com";

const REPO = /^\w[\w-]*\/(?!\.\.?$)[\w.-]+$/;
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3})$/;

/** GitHub also answers as www.github.com, and as ssh.github.com for ssh on port 443. */
export function canonicalHost(host: string): string {
  return host.toLowerCase().replace(/^(?:www|ssh)\.(?=github\.com$)/, "");
}

function addressOf({ host, path }: OriginAddress): ForgeAddress | undefined {
  return /^\w[\w.-]*$/.test(host) && REPO.test(path) ? { host: canonicalHost(host), repo: path } : undefined;
}

/** The repository that a remote's URL names, if its host turns out to be a GitHub. */
export function addressInRemote(url: string, defaultHost: string): ForgeAddress | undefined {
  const { host, path } = parseOriginUrl(url);
  const isSessionProxy = LOOPBACK.test(host) && path.startsWith("git/");
  return addressOf(isSessionProxy ? { host: defaultHost, path: path.slice("git/".length) } : { host, path });
}

/** Reads GH_REPO as gh does: `owner/name`, `host/owner/name` or a URL. */
export function addressInVariable(value: string, defaultHost: string): ForgeAddress | undefined {
  if (value.includes(":")) return addressInRemote(value, defaultHost);
  const hasHost = value.split("/").filter(Boolean).length > 2;
  return addressInRemote(`https://${hasHost ? "" : `${defaultHost}/`}${value}`, defaultHost);
}

export function isHostedByGithub(host: string): boolean {
  return host === GITHUB || host.endsWith(".ghe.com");
}

export function usesSsh(url: string): boolean {
  return !url.includes("://") || /^(?:git\+)?ssh:/i.test(url);
}
