import * as z from "zod";
import { parseOriginUrl } from "../../../domain/origin.ts";
import { refusal } from "../../../domain/refusal.ts";
import { cancelSignal, environment } from "../../system/scope.ts";
import { fetchWeb, webFault } from "../../system/web.ts";
import { type ApiCall, type ApiServer, type ForgeApi, forgeApi } from "../api.ts";
import { hostOf, loginKeyOf, parseRemote, parseSite } from "../remote.ts";

export const PUBLIC_HOSTS = /^(?:gitea\.com|codeberg\.org)$/;
const NAMED_FOR_IT = /(?:^|[.-])(?:gitea|forgejo)[.-]/;
const TIMEOUT_MS = 30_000;
const MOST_REDIRECTS = 3;
/** The most that a server gives by default. One that gives fewer is paged all the same. */
const PAGE_SIZE = 50;

export interface GiteaRepository {
  /** The server's front page. */
  readonly site: URL;
  readonly repo: string;
  /** Origin's host, where only GITEA_URL says that it is this server's. */
  readonly sshHost?: string;
}

/** Over http the URL tells everything. Over ssh it tells only the host, and GITEA_URL may tell the rest. */
export async function findRepository(url: string, isNamed: boolean): Promise<GiteaRepository | undefined> {
  const remote = await parseRemote(url);
  if (!remote) return undefined;
  const { hostname, web, segments } = remote;
  const isPublic = PUBLIC_HOSTS.test(hostname);
  const isOwn = parseSite(environment().GITEA_URL)?.hostname === hostname;
  if (!isNamed && !isPublic && !isOwn && !NAMED_FOR_IT.test(hostname)) return undefined;
  const repo = segments.slice(-2).join("/");
  if (web) return { site: new URL(segments.slice(0, -2).join("/"), web), repo };
  const own = isOwn || (isNamed && !isPublic) ? ownSite() : undefined;
  return { site: own ?? new URL(`https://${hostname}`), repo, sshHost: own && !isOwn ? hostname : undefined };
}

function ownSite(): URL | undefined {
  const typed = environment().GITEA_URL?.trim();
  const site = parseSite(typed);
  if (typed && !site) throw refusal("forge-address", { variable: "GITEA_URL" });
  return site;
}

export function giteaApi({ site, repo, sshHost }: GiteaRepository): ForgeApi {
  const host = hostOf(site);
  const root = `${site.protocol}//${host}`;
  const logIn = `Make a token at ${root}/user/settings/applications that may write issues and repositories and read users, and set GITEA_TOKEN to it.`;
  const server: ApiServer = {
    host,
    repo,
    title: "Gitea",
    repoPath: `repos/${repo}`,
    page: { parameter: "limit", size: PAGE_SIZE },
    advice: {
      logIn,
      seeAccount: `${root}/user/settings/applications shows what GITEA_TOKEN may do.`,
      tryAgain: `Go on once ${root}/api/healthz answers. If Gitea has another address, set GITEA_URL to that.`,
    },
    loginKey: () => loginKeyOf(host, ["GITEA_TOKEN"]),
    call: async (call) => callApi(new URL(`${root}/api/v1/${call.path}`), call, tokenFor(site, logIn)),
    // Not every list has a link to its next page, or even a count.
    nextPage({ headers }, { query, count, total }) {
      if (count === 0 || total >= Number(headers.get("x-total-count"))) return undefined;
      return String(
        new URLSearchParams({ ...Object.fromEntries(query), page: String(Number(query.get("page") ?? 1) + 1) }),
      );
    },
  };
  if (!sshHost) return forgeApi(server);
  return forgeApi({
    ...server,
    call: (call) => requireSshHost(forgeApi(server), sshHost).then(() => server.call(call)),
  });
}

const provenHosts = new Set<string>();

/** Another server may well have a repository of the same name. */
async function requireSshHost(api: ForgeApi, sshHost: string): Promise<void> {
  const key = `${api.host} ${sshHost}`;
  if (provenHosts.has(key)) return;
  const { ssh_url } = await api.get("", z.object({ ssh_url: z.string() }));
  if (parseOriginUrl(ssh_url).host !== sshHost) throw refusal("forge-elsewhere", { host: api.host, origin: sshHost });
  provenHosts.add(key);
}

function tokenFor(site: URL, logIn: string): string {
  const [token, own, host] = [environment().GITEA_TOKEN?.trim(), ownSite(), hostOf(site)];
  if (!token) throw refusal("forge-no-login", { host, logIn });
  if (own && own.host !== site.host) {
    const elsewhere = `GITEA_URL says that GITEA_TOKEN is for ${own.host}, so it was not sent. Unset both, or set both for ${host}.`;
    throw refusal("forge-no-login", { host, logIn: elsewhere });
  }
  if (!/^[!-~]+$/.test(token)) throw refusal("forge-login", { host, logIn }, "GITEA_TOKEN holds more than a token.");
  return token;
}

/** A renamed repository redirects, before anything is done. The token follows only to the same server. */
async function callApi(url: URL, call: ApiCall, token: string, redirects = 0): ReturnType<ApiServer["call"]> {
  const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...[cancelSignal() ?? []].flat()]);
  const answer = await fetchWeb(url.href, {
    method: call.method,
    headers: { authorization: `token ${token}`, accept: "application/json", "content-type": "application/json" },
    body: JSON.stringify(call.body),
    redirect: "manual",
    signal,
  })
    .then(async (response) => ({
      status: response.status,
      headers: new Map(response.headers),
      body: await response.text(),
    }))
    .catch((error: Error) => ({ problem: webFault(error).words }));
  cancelSignal()?.throwIfAborted();
  const location =
    "problem" in answer || ![301, 302, 307, 308].includes(answer.status) ? undefined : answer.headers.get("location");
  const next = location && URL.parse(location, url.href);
  if (!next || "problem" in answer) return answer;
  if (next.origin === url.origin && redirects < MOST_REDIRECTS) return callApi(next, call, token, redirects + 1);
  return { ...answer, body: `It redirects to ${next.origin}. If Gitea is there, put that address in origin's URL.` };
}
