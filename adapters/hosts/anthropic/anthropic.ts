import { readFile } from "node:fs/promises";
import * as z from "zod";
import type { Session } from "../../../domain/hand-off/progress.ts";
import { refusal } from "../../../domain/refusal.ts";
import { SETTINGS_PATH } from "../../working-copy/settings.ts";
import { keyLogin, keySettings, originForHost, readPersonal, succeeds } from "../account.ts";
import { diagnoseInOrder, type Host, type SessionContext } from "../host.ts";
import { launchOnce, sessionTitle } from "../launch-once.ts";
import { readToken, TokenSource } from "../token.ts";
import { type WebApi, webApi } from "../web-api.ts";
import { readStatus } from "./status.ts";

const KIND = "anthropic";
const Settings = z.object({});

const Id = z.string().regex(/^[\w-]+$/, "expected an id");
const Named = z.object({ id: Id });
const Listed = z.object({ data: z.array(Named.extend({ metadata: z.record(z.string(), z.string()).catch({}) })) });

interface Account {
  readonly api: WebApi;
  readonly agent: string;
  readonly environment: string;
  /** The host clones with it, and the agent pushes with it. */
  readonly githubToken: string;
}

/** Anthropic's Managed Agents. */
export const anthropic: Host<typeof Settings> = {
  kind: KIND,
  wipPrefix: "anthropic/abcd-wip/",
  commitsAsItself: true,
  settings: Settings,
  async offer(root) {
    const isReady = await succeeds(openAccount(KIND, root));
    const advice = `Make an agent and an environment, and put { "connectors": { "${KIND}": { "agent": "agent_…", "environment": "env_…" } } } in ${SETTINGS_PATH}. Export ANTHROPIC_API_KEY, and as ABCD_GITHUB_TOKEN a token for this repository alone (docs/hosts/${KIND}.md).`;
    return { settings: {}, isReady, advice: isReady ? [] : [advice] };
  },
  driver(connector) {
    const apiOf = async ({ checkout }: SessionContext): Promise<WebApi> =>
      (await openAccount(connector, checkout.root)).api;
    return {
      mayLoseClone: true,
      hasLateUsage: true,
      async prepare({ checkout }) {
        await openAccount(connector, checkout.root);
        await originForHost(connector, checkout);
      },
      async launch(context, briefFile) {
        const account = await openAccount(connector, context.checkout.root);
        const { url } = await originForHost(connector, context.checkout);
        const body = sessionFor(context, account, url, await readFile(briefFile, "utf8"));
        const create = async (): Promise<Session> => ({
          ...(await account.api.post("/v1/sessions", body, Named)),
          link: null,
        });
        return launchOnce(context, create, () => findSession(account.api, context));
      },
      find: async (context) => findSession(await apiOf(context), context),
      status: async (context, { id }) => readStatus(await apiOf(context), id),
      async cancel(context, { id }) {
        await (await apiOf(context)).post(
          `/v1/sessions/${id}/events`,
          { events: [{ type: "user.interrupt" }] },
          z.unknown(),
        );
      },
      login: ({ root }) => keyLogin(openAccount(connector, root)),
      diagnose: (checkout) =>
        diagnoseInOrder(connector, {
          settings: () =>
            openAccount(connector, checkout.root).then(() => "An agent, an environment and both tokens are named."),
          async agent() {
            const { api, agent, environment: id } = await openAccount(connector, checkout.root);
            await Promise.all([api.get(`/v1/agents/${agent}`, Named), api.get(`/v1/environments/${id}`, Named)]);
            return `The key reads both. Only a session can tell whether it may push to ${(await originForHost(connector, checkout)).repo}.`;
          },
        }),
    };
  },
};

async function openAccount(connector: string, root: string): Promise<Account> {
  const {
    agent,
    environment: id,
    baseUrl,
    ...sources
  } = await readPersonal(connector, root, {
    // Not ANTHROPIC_BASE_URL: that often names a model gateway, which must not get the GitHub token.
    ...keySettings("ANTHROPIC_API_KEY", "https://api.anthropic.com"),
    agent: Id.optional(),
    environment: Id.optional(),
    // Never gh's own login, which reaches every repository.
    githubToken: TokenSource.default({ variable: "ABCD_GITHUB_TOKEN" }),
  });
  if (!agent || !id)
    throw refusal("host-setting-missing", { connector, key: agent ? "environment" : "agent", page: KIND });
  const [key, githubToken] = [
    await readToken(connector, sources.token, root),
    await readToken(connector, sources.githubToken, root),
  ];
  const headers = {
    authorization: `Bearer ${key}`,
    "anthropic-version": "2026-10-21",
    "anthropic-beta": "managed-agents-2026-04-01",
  };
  return {
    api: webApi({ connector, baseUrl, headers, secrets: [key, githubToken] }),
    agent,
    environment: id,
    githubToken,
  };
}

function sessionFor(context: SessionContext, account: Account, url: string, brief: string): object {
  const { attempt, defaultBranch, maxUsd } = context;
  const cents = maxUsd === undefined ? undefined : String(Math.max(1, Math.floor(maxUsd * 100 + 1e-6)));
  return {
    agent: account.agent,
    environment_id: account.environment,
    title: sessionTitle(context),
    metadata: { abcd_attempt: attempt },
    budget: cents && { type: "limit", max_list_cost: { amount: cents, currency: "USD" } },
    resources: [
      {
        type: "github_repository",
        url,
        authorization_token: account.githubToken,
        checkout: { type: "branch", name: defaultBranch },
      },
    ],
    initial_events: [{ type: "user.message", content: [{ type: "text", text: brief }] }],
  };
}

async function findSession(api: WebApi, { attempt }: SessionContext): Promise<Session | undefined> {
  const found = (await api.get("/v1/sessions?limit=100", Listed)).data.find(
    ({ metadata }) => metadata.abcd_attempt === attempt,
  );
  return found && { id: found.id, link: null };
}
