import { createHash } from "node:crypto";
import { parseOriginUrl } from "../../domain/origin.ts";
import type { Checkout } from "../git/checkout.ts";
import { git } from "../git/git.ts";
import { askProgram } from "../system/processes.ts";
import { environment } from "../system/scope.ts";

/** A remote's URL, and the repository whose git settings apply to it. */
export type RemoteUrl = Pick<Checkout, "root" | "originUrl">;

/** What a remote's URL tells of its forge. It never holds the login that the URL may have. */
export interface Remote {
  readonly hostname: string;
  /** Where the forge's pages are, with a port. Undefined for ssh, whose URL does not tell. */
  readonly web: URL | undefined;
  readonly segments: readonly string[];
}

const SSH_TIMEOUT_MS = 5_000;

/**
 * The first answer of `read` for a spelling of the URL: as it is configured, and after `insteadOf`, which turns a shorthand
 * such as work:owner/name into a URL. A kind that is named would take the shorthand for a host, so it gets that last.
 */
export async function inEitherSpelling<Found>(
  remote: RemoteUrl,
  isNamed: boolean,
  read: (url: string) => Promise<Found | undefined>,
): Promise<Found | undefined> {
  const { originUrl } = remote;
  const isFirst = !isNamed || /^https?:/i.test(originUrl);
  const found = isFirst ? await read(originUrl) : undefined;
  if (found !== undefined) return found;
  const rewritten = await rewrittenUrl(remote);
  return (rewritten === originUrl ? undefined : await read(rewritten)) ?? (isFirst ? undefined : read(originUrl));
}

/** Each kind of forge asks in its turn. */
const rewrittenUrls = new WeakMap<RemoteUrl, string>();

async function rewrittenUrl(remote: RemoteUrl): Promise<string> {
  // Not as an argument, since the URL may hold a login.
  const args = ["--config-env=remote.abcd-asked.url=ABCD_REMOTE_URL", "ls-remote", "--get-url", "abcd-asked"];
  const url =
    rewrittenUrls.get(remote) ?? (await git(remote.root, args, { env: { ABCD_REMOTE_URL: remote.originUrl } }));
  rewrittenUrls.set(remote, url);
  return url;
}

/** Undefined for a repository on this computer. An ssh alias gives the host behind it. */
export async function parseRemote(url: string): Promise<Remote | undefined> {
  const { host, path } = parseOriginUrl(url);
  const segments = path.split("/").filter(Boolean);
  if (segments.length < 2 || !segments.every((segment) => /^(?!\.\.?$)[\w.+~-]+$/.test(segment))) return undefined;
  const site = /^(https?:\/\/)(?:[^/]*@)?([^/]+)/i.exec(url);
  const web = site && URL.parse(`${site[1]}${site[2]}`);
  if (web) return { hostname: web.hostname, web, segments };
  if (site || !/^\w[\w.-]*$/.test(host)) return undefined;
  return { hostname: (usesSsh(url) && (await hostBehindAlias(host))) || host, web: undefined, segments };
}

export function usesSsh(url: string): boolean {
  return !url.includes("://") || /^(?:git\+)?ssh:/i.test(url);
}

/** `ssh -G` prints the settings for a host, and connects to nothing. */
export async function hostBehindAlias(alias: string): Promise<string | undefined> {
  const { stdout = "" } = await askProgram("ssh", ["-G", alias], { timeout: SSH_TIMEOUT_MS });
  return /^hostname (\S+)$/m.exec(stdout)?.[1]?.toLowerCase();
}

/** A forge's address as a person gives it: with or without its scheme, a port, a sub-path or a last slash. */
export function parseSite(typed: string | undefined): URL | undefined {
  const text = typed?.trim();
  const url = text ? URL.parse(text.includes("://") ? text : `https://${text}`) : null;
  return url?.protocol.startsWith("http") ? new URL(url.origin + url.pathname.replace(/\/+$/, "")) : undefined;
}

/** The address as `ForgeAddress` has it: no scheme, and no last slash. */
export function hostOf(site: URL): string {
  return site.host + site.pathname.replace(/\/$/, "");
}

/** Stands for the login that these variables choose on this host, and holds none of them. */
export function loginKeyOf(host: string, variables: readonly string[]): string {
  const choice = variables.map((name) => environment()[name]);
  return `${host} ${createHash("sha256").update(JSON.stringify(choice)).digest("hex")}`;
}
