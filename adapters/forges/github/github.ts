import * as z from "zod";
import { type Login, UNKNOWN_EXPIRY } from "../../../domain/away/stall.ts";
import { isRefusal } from "../../../domain/refusal.ts";
import type { ListedAdvisory } from "../../../domain/scan/embargo-state.ts";
import { asRfc3339 } from "../../../domain/when.ts";
import type { ForgeApi } from "../api.ts";
import type { AccountCalls, ForgeKind } from "../forge.ts";
import { findFork, findGithubAddress, PUBLIC_HOSTS } from "./address.ts";
import { githubApi } from "./api.ts";
import { commentCalls, listComments, listRecentComments } from "./comments.ts";
import { issueCalls } from "./issues.ts";
import { listChecks, pullCalls } from "./pulls.ts";
import { requiredCheckPart } from "./required-check.ts";

export const github: ForgeKind = {
  name: "github",
  title: "GitHub",
  client: "gh",
  publicHosts: PUBLIC_HOSTS,
  sharesNumbers: true,
  limits: [],
  ciFiles: /^\.github\/workflows\/.*\.ya?ml$/,
  pullTemplate: /^(?:\.github\/|docs\/)?pull_request_template(?:\.md|\.txt)?$/i,
  initParts: [requiredCheckPart],
  async open(checkout, isNamed) {
    const address = await findGithubAddress(checkout, isNamed);
    const api = address && githubApi(address);
    return (
      api && {
        ...address,
        kind: github,
        ...accountCalls(api),
        ...issueCalls(api),
        ...commentCalls(api),
        ...pullCalls(api, () => findFork(checkout, isNamed, address)),
        bots: {
          listRecentComments: (since) => listRecentComments(api, since),
          listComments: (pull) => listComments(api, pull),
          listChecks: (commit) => listChecks(api, commit),
        },
      }
    );
  },
};

const Account = z.object({ id: z.int(), login: z.string(), name: z.string().nullish() });
const Advisory = z
  .object({
    ghsa_id: z.string().min(1),
    summary: z.string(),
    state: z.string(),
    cve_id: z.string().nullish(),
    severity: z.string().nullish(),
    published_at: z.string().nullish(),
  })
  .transform(
    ({ ghsa_id, summary, cve_id, published_at, ...rest }): ListedAdvisory => ({
      ...rest,
      id: ghsa_id,
      title: summary,
      cve: cve_id,
      publishedAt: published_at,
    }),
  );

function accountCalls(api: ForgeApi): AccountCalls {
  return {
    isPublic: async () => !(await api.get("", z.object({ private: z.boolean() }))).private,
    readLogin: () => readGhLogin(api),
    async readAccount(whose) {
      const { id, login, name } = await api.get(whose ? `/users/${encodeURIComponent(whose)}` : "/user", Account);
      return { login, name: name ?? undefined, email: `${id}+${login}@users.noreply.github.com` };
    },
    async listAdvisories() {
      const lists: ListedAdvisory[][] = [];
      // In the order of an advisory's life, so that one which moves on between two calls is still seen.
      for (const state of ["triage", "draft", "published"])
        lists.push(await api.list(`security-advisories?state=${state}`, Advisory));
      return lists.flat();
    },
  };
}

/** GitHub names a token's expiry in a header of each answer, though not for every kind of token. */
async function readGhLogin(api: ForgeApi): Promise<Login> {
  const { host } = api;
  const login: Login = {
    kind: "forge-token",
    scope: ["issues", "pull-requests"],
    expiry: UNKNOWN_EXPIRY,
    fix: `Log in again with \`gh auth login --hostname ${host}\`, or give gh a newer token.`,
  };
  try {
    const headers = await api.headersOf("");
    const expiry = asRfc3339(headers.get("github-authentication-token-expiration") ?? "");
    if (expiry) return { ...login, expiry };
    return { ...login, fix: `${host} named no expiry. Look it up in your account's settings there.` };
  } catch (error) {
    if (isRefusal(error, "forge-login")) return { ...login, isMissing: true };
    throw error;
  }
}
