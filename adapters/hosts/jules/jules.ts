import { readFile } from "node:fs/promises";
import * as z from "zod";
import type { Session } from "../../../domain/hand-off/progress.ts";
import { asRefusal, isRefusal, refusal } from "../../../domain/refusal.ts";
import type { Checkout } from "../../git/checkout.ts";
import { keyLogin, keySettings, originForHost, readPersonal, succeeds } from "../account.ts";
import { diagnoseInOrder, type Host, type SessionContext } from "../host.ts";
import { launchOnce, sessionTitle } from "../launch-once.ts";
import { readToken } from "../token.ts";
import { type WebApi, webApi } from "../web-api.ts";
import { listAll, readStatus } from "./status.ts";

const KIND = "jules";
const Settings = z.object({});

const JulesSession = z.object({
  id: z.string().regex(/^[\w-]+$/),
  title: z.string().catch(""),
  url: z.url().nullable().catch(null),
});
const Listed = z.object({ sessions: z.array(JulesSession).default([]) });
const Source = z.object({ name: z.string(), githubRepo: z.object({ owner: z.string(), repo: z.string() }).optional() });

const CONNECT = "Give the Jules GitHub App this repository, at https://jules.google.com";

/** Google's Jules. It answers with a patch, and has no cancel and no cost. */
export const jules: Host<typeof Settings> = {
  kind: KIND,
  wipPrefix: "jules/abcd-wip/",
  settings: Settings,
  async offer(root) {
    const isReady = await succeeds(openApi(KIND, root));
    return { settings: {}, isReady, advice: isReady ? [] : [`${CONNECT}, and export an API key as JULES_API_KEY.`] };
  },
  driver(connector) {
    const apiOf = ({ checkout }: SessionContext): Promise<WebApi> => openApi(connector, checkout.root);
    return {
      isRemote: async () => false,
      isTakenFromHost: true,
      prepare: async ({ checkout }) => void (await requireSource(connector, checkout)),
      async launch(context, briefFile) {
        const [api, source] = [await apiOf(context), await requireSource(connector, context.checkout)];
        const body = {
          title: sessionTitle(context),
          prompt: await readFile(briefFile, "utf8"),
          sourceContext: { source, githubRepoContext: { startingBranch: context.startBranch } },
          requirePlanApproval: false,
          automationMode: "AUTOMATION_MODE_UNSPECIFIED",
        };
        return launchOnce(
          context,
          () => api.post("/sessions", body, JulesSession).then(sessionOf),
          () => findSession(api, context),
        );
      },
      find: async (context) => findSession(await apiOf(context), context),
      status: async (context, { id }) => readStatus(await apiOf(context), id),
      login: ({ root }) => keyLogin(openApi(connector, root)),
      diagnose: (checkout) =>
        diagnoseInOrder(connector, {
          key: () => openApi(connector, checkout.root).then(() => "Found."),
          repository: async () => `Jules has it, as ${await requireSource(connector, checkout)}.`,
        }),
    };
  },
};

async function openApi(connector: string, root: string): Promise<WebApi> {
  const { token, baseUrl } = await readPersonal(
    connector,
    root,
    keySettings("JULES_API_KEY", "https://jules.googleapis.com/v1alpha"),
  );
  const key = await readToken(connector, token, root);
  return webApi({
    connector,
    baseUrl,
    headers: { "x-goog-api-key": key },
    secrets: [key],
    // Google's APIs answer 400 or 403 to a key that they do not know.
    explain: (_, words) => (/API key/i.test(words) ? refusal("host-token-refused", { connector }, words) : undefined),
  });
}

/** The host's own name for the repository, which its client and its manual spell differently. */
async function requireSource(connector: string, checkout: Checkout): Promise<string> {
  const { repo } = await originForHost(connector, checkout);
  const sources = await listAll(await openApi(connector, checkout.root), "/sources", Source).catch((error: unknown) => {
    throw isRefusal(error) ? error : refusal("host-unreachable", { connector }, asRefusal(error).detail);
  });
  const source = sources.find(
    ({ githubRepo: its }) => `${its?.owner}/${its?.repo}`.toLowerCase() === repo.toLowerCase(),
  );
  if (!source) throw refusal("host-lacks-repository", { connector, remedy: CONNECT });
  return source.name;
}

function sessionOf({ id, url }: z.infer<typeof JulesSession>): Session {
  return { id, link: url };
}

async function findSession(api: WebApi, context: SessionContext): Promise<Session | undefined> {
  const found = (await api.get("/sessions?pageSize=100", Listed)).sessions.find(
    ({ title }) => title === sessionTitle(context),
  );
  return found && sessionOf(found);
}
