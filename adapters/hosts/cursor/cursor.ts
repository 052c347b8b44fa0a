import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import * as z from "zod";
import type { Session } from "../../../domain/hand-off/progress.ts";
import { limitIn } from "../../../domain/host-limit.ts";
import { ifRefused, refusal } from "../../../domain/refusal.ts";
import { environment } from "../../system/scope.ts";
import { keyLogin, keySettings, originForHost, readPersonal, succeeds } from "../account.ts";
import { diagnoseInOrder, type Host, type SessionContext, type SessionStatus } from "../host.ts";
import { launchOnce, sessionTitle } from "../launch-once.ts";
import { readToken } from "../token.ts";
import { type WebApi, webApi } from "../web-api.ts";

const KIND = "cursor";
const Settings = z.object({
  model: z.string().min(1).optional().describe("The model's id, in place of your default one."),
});

const Id = z.string().regex(/^[\w-]+$/);
const Agent = z.object({ id: Id, url: z.url().nullable().catch(null), latestRunId: Id.optional() });
const Run = z.object({
  status: z.string(),
  result: z.string().catch(""),
  error: z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]).catch(""),
});
const Count = z.number().nonnegative();
const Used = z
  .object({
    totalUsage: z.object({ inputTokens: Count, cacheReadTokens: Count, cacheWriteTokens: Count, outputTokens: Count }),
    cost: z.object({ chargedCents: Count }).optional(),
  })
  .transform(({ totalUsage: used, cost }) => ({
    usd: cost ? cost.chargedCents / 100 : null,
    inputTokens: used.inputTokens + used.cacheReadTokens + used.cacheWriteTokens,
    outputTokens: used.outputTokens,
  }));

const STATES: Readonly<Record<string, SessionStatus["state"]>> = {
  CREATING: "queued",
  RUNNING: "running",
  FINISHED: "ended",
  ERROR: "ended",
  CANCELLED: "ended",
  EXPIRED: "ended",
};
const CONNECT = "Connect the repository in Cursor's dashboard, under Integrations";

/** Cursor's cloud agents. */
export const cursor: Host<typeof Settings> = {
  kind: KIND,
  wipPrefix: "cursor/abcd-wip/",
  commitsAsItself: true,
  settings: Settings,
  async offer(root) {
    const isReady = await succeeds(openApi(KIND, root));
    return { settings: {}, isReady, advice: isReady ? [] : [`${CONNECT}, and export an API key as CURSOR_API_KEY.`] };
  },
  driver(connector, { model }) {
    const apiOf = ({ checkout }: SessionContext): Promise<WebApi> => openApi(connector, checkout.root);
    return {
      mayLoseClone: true,
      needsBranch: true,
      hasLateUsage: true,
      prepare: async (context) =>
        void (await Promise.all([apiOf(context), originForHost(connector, context.checkout)])),
      async launch(context, briefFile) {
        const api = await apiOf(context);
        const body = {
          agentId: agentIdOf(context),
          name: sessionTitle(context),
          prompt: { text: await readFile(briefFile, "utf8") },
          model: model && { id: model },
          // The host pushes to the branch that it starts on, so that is never the default one.
          repos: [{ url: (await originForHost(connector, context.checkout)).url, startingRef: context.branch }],
          workOnCurrentBranch: true,
          autoCreatePR: false,
        };
        const create = async (): Promise<Session> =>
          sessionOf((await api.post("/v1/agents", body, z.object({ agent: Agent }))).agent);
        return launchOnce(context, create, () => findAgent(api, context));
      },
      find: async (context) => findAgent(await apiOf(context), context),
      status: async (context, { id }) => readStatus(await apiOf(context), id),
      async cancel(context, { id }) {
        const api = await apiOf(context);
        await api.post(`${await runPath(api, id)}/cancel`, {}, z.unknown()).catch(async (error: unknown) => {
          if ((await readStatus(api, id)).state !== "ended") throw error;
        });
      },
      login: ({ root }) => keyLogin(openApi(connector, root)),
      diagnose: (checkout) =>
        diagnoseInOrder(connector, {
          async key() {
            await (await openApi(connector, checkout.root)).get("/v1/me", z.object({}));
            return `It is accepted. Only a send can tell whether Cursor reaches ${(await originForHost(connector, checkout)).repo}.`;
          },
        }),
    };
  },
};

async function openApi(connector: string, root: string): Promise<WebApi> {
  const defaults = keySettings("CURSOR_API_KEY", environment().CURSOR_BACKEND_URL || "https://api.cursor.com");
  const { token, baseUrl } = await readPersonal(connector, root, defaults);
  const key = await readToken(connector, token, root);
  return webApi({
    connector,
    baseUrl,
    headers: { authorization: `Bearer ${key}` },
    secrets: [key],
    explain(_, words) {
      // It has this attempt's agent already, so this is no refusal.
      if (words.includes("agent_id_conflict")) return new Error(words);
      return /integration_not_connected|repository_access/.test(words)
        ? refusal("host-lacks-repository", { connector, remedy: CONNECT }, words)
        : undefined;
    },
  });
}

/** The sender chooses the id, in the form of a UUID. */
function agentIdOf({ attempt }: SessionContext): string {
  const hex = createHash("sha256").update(attempt).digest("hex");
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "bc-$1-$2-4$3-8$4-$5");
}

function sessionOf({ id, url }: z.infer<typeof Agent>): Session {
  return { id, link: url };
}

function findAgent(api: WebApi, context: SessionContext): Promise<Session | undefined> {
  return api.get(`/v1/agents/${agentIdOf(context)}`, Agent).then(sessionOf, ifRefused("host-refused"));
}

async function runPath(api: WebApi, id: string): Promise<string> {
  return `/v1/agents/${id}/runs/${(await api.get(`/v1/agents/${id}`, Agent)).latestRunId}`;
}

async function readStatus(api: WebApi, id: string): Promise<SessionStatus> {
  const { status, result, error } = await api.get(await runPath(api, id), Run);
  const usage = await api.get(`/v1/agents/${id}/usage`, Used).catch(() => null);
  const state = STATES[status] ?? "unknown";
  if (state !== "ended") return { state, usage };
  const detail = [`The run ended as ${status}.`, error, result].filter(Boolean).join("\n");
  return { state, usage, detail, retryAt: status === "ERROR" ? limitIn(error || result, new Date()) : undefined };
}
