import * as z from "zod";
import type { Login } from "../../../domain/away/stall.ts";
import { isRefusal } from "../../../domain/refusal.ts";
import { type ForgeApi, ifUnavailable, Text } from "../api.ts";
import { type AccountCalls, BEYOND_GITHUB, type ForgeKind, noAdvisories } from "../forge.ts";
import { inEitherSpelling } from "../remote.ts";
import { findRepository, giteaApi, PUBLIC_HOSTS } from "./api.ts";
import { writingReader } from "./authors.ts";
import { CANNOT_REPLY, commentCalls, issueCalls } from "./issues.ts";
import { pullCalls } from "./pulls.ts";
import { requiredCheckPart } from "./required-check.ts";

/** Forgejo too, whose API is Gitea's. */
export const gitea: ForgeKind = {
  name: "gitea",
  title: "Gitea",
  client: "gitea",
  publicHosts: PUBLIC_HOSTS,
  sharesNumbers: true,
  limits: [...BEYOND_GITHUB, CANNOT_REPLY],
  ciFiles: /^\.(?:gitea|forgejo)\/workflows\/.*\.ya?ml$/,
  pullTemplate: /^(?:\.(?:gitea|forgejo|github)\/)?pull_request_template\.md$/i,
  initParts: [requiredCheckPart],
  async open(remote, isNamed) {
    const repository = await inEitherSpelling(remote, isNamed, (url) => findRepository(url, isNamed));
    if (!repository) return undefined;
    const api = giteaApi(repository);
    const readWriting = writingReader(api);
    return {
      kind: gitea,
      host: api.host,
      repo: api.repo,
      ...accountCalls(api, repository.site),
      ...issueCalls(api, readWriting),
      ...commentCalls(api, readWriting),
      ...pullCalls(api, readWriting),
    };
  },
};

const Account = z.object({ id: z.number(), login: z.string(), full_name: Text, email: z.string() });
/** `internal` is a repository that is not private itself, of an owner who is. */
const Visibility = z.object({ private: z.boolean(), internal: z.boolean().default(false) });

const LOGIN: Login = {
  kind: "forge-token",
  scope: ["issues", "pull-requests"],
  expiry: "none",
  fix: "Give abcd a token of Gitea's, as `abcd doctor` says.",
};

function accountCalls(api: ForgeApi, site: URL): AccountCalls {
  return {
    async isPublic() {
      const repository = await api.get("", Visibility);
      return !repository.private && !repository.internal;
    },
    readLogin: () =>
      api.get("", z.unknown()).then(
        () => LOGIN,
        (error: unknown) => {
          if (isRefusal(error, "forge-login")) return { ...LOGIN, isMissing: true };
          throw error;
        },
      ),
    async readAccount(whose) {
      const { id, login, full_name, email } = await api.get(
        whose ? `/users/${encodeURIComponent(whose)}` : "/user",
        Account,
      );
      // Gitea tells an account its own address even where it hides that from everyone else.
      const settings = whose ? undefined : api.get("/user/settings", z.object({ hide_email: z.boolean() }));
      const isHidden = settings !== undefined && (await settings.catch(ifUnavailable))?.hide_email !== false;
      return {
        login,
        name: full_name || undefined,
        email: isHidden ? `${login.toLowerCase()}@noreply.${site.hostname}` : email,
        isBot: id < 0,
      };
    },
    listAdvisories: () => noAdvisories(gitea),
  };
}
