import * as z from "zod";
import { type Login, UNKNOWN_EXPIRY } from "../../../domain/away/stall.ts";
import { ifRefused, isRefusal, refusal } from "../../../domain/refusal.ts";
import { type ForgeApi, Text } from "../api.ts";
import { type AccountCalls, BEYOND_GITHUB, type ForgeKind, noAdvisories } from "../forge.ts";
import { inEitherSpelling } from "../remote.ts";
import { writingReader } from "./authors.ts";
import { findProject, gitlabApi, PUBLIC_HOSTS } from "./glab.ts";
import { issueCalls } from "./issues.ts";
import { pullCalls } from "./merge-requests.ts";
import { commentCalls } from "./notes.ts";
import { requiredCheckPart } from "./required-check.ts";

export const gitlab: ForgeKind = {
  name: "gitlab",
  title: "GitLab",
  client: "glab",
  publicHosts: PUBLIC_HOSTS,
  sharesNumbers: false,
  limits: [...BEYOND_GITHUB, "see an issue's blockers without a paid tier"],
  ciFiles: /^\.gitlab-ci\.yml$/,
  pullTemplate: /^\.gitlab\/merge_request_templates\/default\.md$/i,
  initParts: [requiredCheckPart],
  async open(remote, isNamed) {
    const project = await inEitherSpelling(remote, isNamed, (url) => findProject(url, isNamed));
    if (!project) return undefined;
    const api = gitlabApi(project);
    const site = `${project.variables.API_PROTOCOL ?? "https"}://${api.host}/${api.repo}`;
    const readWriting = writingReader(api);
    return {
      kind: gitlab,
      host: api.host,
      repo: api.repo,
      ...accountCalls(api, project.server),
      ...issueCalls(api, readWriting),
      ...commentCalls(api, site, readWriting),
      ...pullCalls(api, site, readWriting),
    };
  },
};

const Account = z.object({ id: z.number(), username: z.string(), name: Text, bot: z.boolean().optional() });
const Token = z.object({ expires_at: z.iso.date().nullable() });

function accountCalls(api: ForgeApi, server: string): AccountCalls {
  return {
    // An internal project is open to everyone who has an account on the server.
    isPublic: async () => (await api.get("", z.object({ visibility: z.string() }))).visibility !== "private",
    readLogin: () => readGlabLogin(api, server),
    async readAccount(whose) {
      const [account] = whose
        ? await api.get(`/users?username=${encodeURIComponent(whose)}`, z.array(Account))
        : [await api.get("/user", Account)];
      if (!account) throw refusal("forge-not-found", { host: api.host, path: `/${whose}`, seeAccount: "" });
      const { id, username, name, bot } = account;
      const email = `${id}-${username}@users.noreply.${server.replace(/:\d+$/, "")}`;
      return { login: username, name: name || undefined, email, isBot: bot };
    },
    listAdvisories: () => noAdvisories(gitlab),
  };
}

/** An access token expires as its day begins, in UTC. A login through the browser is no such token, and glab renews it. */
async function readGlabLogin(api: ForgeApi, server: string): Promise<Login> {
  const login: Login = {
    kind: "forge-token",
    scope: ["issues", "pull-requests"],
    expiry: UNKNOWN_EXPIRY,
    fix: `Log in again with \`glab auth login --hostname ${server}\`, or give glab a newer token.`,
  };
  try {
    await api.get("", z.unknown());
  } catch (error) {
    if (isRefusal(error, "forge-login")) return { ...login, isMissing: true };
    throw error;
  }
  const token = await api.get("/personal_access_tokens/self", Token).catch(ifRefused());
  if (token) return { ...login, expiry: token.expires_at ? `${token.expires_at}T00:00:00Z` : "none" };
  return { ...login, fix: `${server} named no expiry. Look it up in your account's settings there.` };
}
