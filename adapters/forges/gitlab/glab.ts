import { LRUCache } from "lru-cache";
import { withoutCredentials } from "../../../domain/origin.ts";
import { refusal } from "../../../domain/refusal.ts";
import { oneLine } from "../../../domain/text.ts";
import { hasCode } from "../../system/files.ts";
import { askProgram } from "../../system/processes.ts";
import { cancelSignal, type Environment, environment } from "../../system/scope.ts";
import { type ApiCall, type ApiServer, type ForgeApi, forgeApi } from "../api.ts";
import { loginKeyOf, parseRemote, parseSite } from "../remote.ts";
import { nextPageQuery, parseResponse } from "../response.ts";

export const PUBLIC_HOSTS = /^(?:(?:www|altssh)\.)?gitlab\.com$/;
const NAMED_FOR_IT = /(?:^|[.-])gitlab[.-]/;
export const PAGE_SIZE = 100;
const TIMEOUT_MS = 30_000;
const LONGEST_PROBLEM = 1_000;
// A person's own settings could colour the output or mix a trace into it, and glab would call home.
const PLAIN_OUTPUT = {
  NO_COLOR: "1",
  DEBUG: "false",
  GLAB_DEBUG: "false",
  GLAB_DEBUG_HTTP: "false",
  GLAB_CHECK_UPDATE: "false",
  GLAB_SEND_TELEMETRY: "false",
};
const NAMES_A_HOST = ["GITLAB_HOST", "GITLAB_URI", "GL_HOST"];
/** glab sends these to whichever host it is pointed at. */
const FOR_THE_NAMED_HOST = [
  "GITLAB_TOKEN",
  "GITLAB_ACCESS_TOKEN",
  "OAUTH_TOKEN",
  "GITLAB_API_HOST",
  "GITLAB_SUBFOLDER",
];
const CHOOSES_THE_LOGIN = [...NAMES_A_HOST, ...FOR_THE_NAMED_HOST, "GLAB_CONFIG_DIR", "XDG_CONFIG_HOME", "HOME"];

export interface GitlabProject {
  /** As glab files its login: a name, and perhaps a port. */
  readonly server: string;
  /** Empty, or the sub-path with a slash before it. */
  readonly subPath: string;
  readonly repo: string;
  /** What points glab at it. */
  readonly variables: Environment;
}

/** A URL does not tell a sub-path from a group, so glab's own settings do, or GITLAB_HOST. */
export async function findProject(url: string, isNamed: boolean): Promise<GitlabProject | undefined> {
  const remote = await parseRemote(url);
  if (!remote) return undefined;
  const { hostname, web, segments } = remote;
  const isPublic = PUBLIC_HOSTS.test(hostname);
  const inVariable = parseSite(NAMES_A_HOST.map((name) => environment()[name]).find(Boolean));
  const usual = inVariable ?? parseSite(await setting("host"));
  const own = usual && !isPublic && (await isServerOf(usual, hostname, web)) ? usual : undefined;
  const server = isPublic ? "gitlab.com" : (web?.host ?? own?.host ?? hostname);
  if (!isNamed && !isPublic && !own && !NAMED_FOR_IT.test(hostname) && !(await setting("user", server)))
    return undefined;

  // The person's own ABCD_FORGE vouches for origin. A file of the repository's does not, nor does a host's name.
  const isVouchedFor = isNamed && !inVariable && Boolean(environment().ABCD_FORGE?.trim());
  const isForAnother = usual?.host !== server && !isVouchedFor;
  const withheld = Object.fromEntries((isForAnother ? FOR_THE_NAMED_HOST : []).map((name) => [name, ""]));
  const typedPath = own?.pathname.replace(/^\/|\/$/g, "");
  const folder = isPublic ? "" : typedPath || (await subfolderOf(server, withheld));
  const path = segments.join("/");
  return {
    server,
    subPath: folder && `/${folder}`,
    repo: web && folder && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path,
    variables: {
      ...withheld,
      GITLAB_HOST: server,
      ...(typedPath && { GITLAB_SUBFOLDER: typedPath }),
      ...((web ?? own)?.protocol === "http:" && !isPublic && { API_PROTOCOL: "http" }),
    },
  };
}

async function isServerOf(site: URL, hostname: string, web: URL | undefined): Promise<boolean> {
  if (web) return site.host === web.host;
  return (
    site.hostname === hostname ||
    (!PUBLIC_HOSTS.test(site.hostname) && (await setting("ssh_host", site.host)) === hostname)
  );
}

/** Before glab had `subfolder`, the sub-path went into `api_host`. */
async function subfolderOf(server: string, variables: Environment): Promise<string> {
  const [subfolder, apiHost] = await Promise.all(
    ["subfolder", "api_host"].map((key) => setting(key, server, variables)),
  );
  return (subfolder || (parseSite(apiHost)?.pathname ?? "")).replace(/^\/|\/$/g, "");
}

/** Each step opens the forge anew, and each setting costs a start of glab. */
const settings = new LRUCache<string, string>({ max: 200, ttl: 60_000 });

/** Empty where there is none, or no glab. Asks no server. */
async function setting(key: string, server?: string, variables: Environment = {}): Promise<string> {
  const name = `${loginKeyOf(server ?? "", CHOOSES_THE_LOGIN)} ${key}`;
  const args = ["config", "get", key, ...(server ? [`--host=${server}`] : [])];
  const ask = async (): Promise<string> => {
    const { exitCode, stdout } = await askProgram("glab", args, {
      env: { ...PLAIN_OUTPUT, ...variables },
      timeout: TIMEOUT_MS,
    });
    return exitCode === 0 ? stdout.trim() : "";
  };
  const value = settings.get(name) ?? (await ask());
  if (!settings.has(name)) settings.set(name, value);
  return value;
}

export function gitlabApi(project: GitlabProject): ForgeApi {
  const { server, subPath, repo } = project;
  const logIn = `Run \`glab auth login --hostname ${server}\`. Or set GITLAB_TOKEN to a token that is valid, and GITLAB_HOST to ${server}.`;
  return forgeApi({
    host: server + subPath,
    repo,
    title: "GitLab",
    repoPath: `projects/${encodeURIComponent(repo)}`,
    page: { parameter: "per_page", size: PAGE_SIZE },
    advice: {
      logIn,
      seeAccount: `\`glab auth status --hostname ${server}\` shows the account. If GitLab is under a sub-path, run \`glab config set subfolder <path> --host ${server}\`.`,
      tryAgain: `Go on once \`glab auth status --hostname ${server}\` works.`,
    },
    loginKey: () => loginKeyOf(server, CHOOSES_THE_LOGIN),
    call: (call) => callApi(project, call, logIn),
    nextPage(answer, { query }) {
      const page = answer.headers.get("x-next-page");
      return page ? String(new URLSearchParams({ ...Object.fromEntries(query), page })) : nextPageQuery(answer);
    },
  });
}

/** The host goes in a variable, since `--hostname` takes no port. Outside any repository, glab goes by that. */
async function callApi(
  { server, variables }: GitlabProject,
  { method, path, body, etag }: ApiCall,
  logIn: string,
): ReturnType<ApiServer["call"]> {
  const flags = [
    `--method=${method}`,
    ...(etag ? [`--header=If-None-Match: ${etag}`] : []),
    ...(body === undefined ? [] : ["--header=Content-Type: application/json", "--input=-"]),
  ];
  const options = { env: { ...PLAIN_OUTPUT, ...variables }, input: JSON.stringify(body), timeout: TIMEOUT_MS };
  const result = await askProgram("glab", ["api", "--include", ...flags, "--", path], options);
  cancelSignal()?.throwIfAborted();
  if (hasCode(result, "ENOENT")) throw refusal("glab-missing", {});
  const answer = parseResponse(result.stdout);
  // glab fails on every status from 300 up. A failure below that means that the body was cut short.
  if (answer && (answer.status >= 300 || result.exitCode === 0)) return answer;
  const problem = oneLine(withoutCredentials(result.stderr).replace(/^\s*ERROR\s/, ""), LONGEST_PROBLEM);
  if (/^Unauthenticated\b/i.test(problem)) throw refusal("forge-no-login", { host: server, logIn });
  if (/oauth2.*invalid_grant/i.test(problem)) throw refusal("forge-login", { host: server, logIn });
  return { problem: result.timedOut ? `Nothing came in ${TIMEOUT_MS / 1000} seconds.` : problem };
}
