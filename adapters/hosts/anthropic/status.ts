import * as z from "zod";
import { sumKnown, type Usage } from "../../../domain/usage.ts";
import type { SessionStatus } from "../host.ts";
import type { WebApi } from "../web-api.ts";

const Count = z.number().nonnegative().nullish().catch(undefined);
const SessionState = z.object({
  status: z.string(),
  usage: z
    .object({
      input_tokens: Count,
      cache_read_input_tokens: Count,
      cache_creation: z.object({ ephemeral_1h_input_tokens: Count, ephemeral_5m_input_tokens: Count }).nullish(),
      output_tokens: Count,
      /** In cents. */
      list_cost: z
        .object({ amount: z.string().regex(/^\d+$/), currency: z.literal("USD") })
        .nullish()
        .catch(undefined),
    })
    .catch({}),
});
const Events = z.object({
  data: z.array(
    z.object({
      type: z.string(),
      stop_reason: z.object({ type: z.string() }).nullish(),
      error: z.object({ type: z.string(), message: z.string().catch("") }).nullish(),
      content: z.array(z.object({ text: z.string().catch("") })).catch([]),
    }),
  ),
});

const TELLING = ["session.status_idle", "session.status_running", "session.error", "agent.message"];
const LAST_EVENTS = `order=desc&limit=20&${TELLING.map((type) => `types%5B%5D=${type}`).join("&")}`;
const LIMITS = ["billing_error", "model_rate_limited_error"];
const WHY_IDLE: Readonly<Record<string, string>> = {
  end_turn: "The agent has ended its turn, and the session is idle.",
  budget_reached: "It has spent what it was allowed.",
  refusal: "The model refused the task.",
};

export async function readStatus(api: WebApi, id: string): Promise<SessionStatus> {
  const { status, usage: used } = await api.get(`/v1/sessions/${id}`, SessionState);
  const usage = usageOf(used);
  if (status === "running" || status === "rescheduling") return { state: "running", usage };
  if (status !== "idle" && status !== "terminated") return { state: "unknown", usage };

  const { data } = await api.get(`/v1/sessions/${id}/events?${LAST_EVENTS}`, Events);
  const change = data.find(({ type }) => type.startsWith("session.status_"));
  const why = change?.stop_reason?.type;
  // A new session is idle too, and one may have begun to run since the first call.
  if (status === "idle" && !why) return { state: change ? "running" : "queued", usage };
  if (status === "idle" && why === "requires_action")
    return {
      state: "waiting",
      usage,
      detail:
        "It waits for a tool call to be allowed. Answer in the Console, and let the agent use its tools without asking.",
    };

  const error = WHY_IDLE[why ?? ""] ? undefined : data.find((event) => event.error)?.error;
  if (error) {
    const retryAt = LIMITS.includes(error.type) ? null : undefined;
    return { state: "ended", usage, isHostFault: true, retryAt, detail: `${error.type}: ${error.message}` };
  }
  const words = data.find(({ type }) => type === "agent.message")?.content.map(({ text }) => text) ?? [];
  return { state: "ended", usage, detail: [WHY_IDLE[why ?? ""] ?? `The session is ${status}.`, ...words].join("\n") };
}

function usageOf({ list_cost: cost, cache_creation: written, ...used }: z.infer<typeof SessionState>["usage"]): Usage {
  return {
    usd: cost ? Number(cost.amount) / 100 : null,
    inputTokens: sumKnown([used.input_tokens, used.cache_read_input_tokens, ...Object.values(written ?? {})]),
    outputTokens: used.output_tokens ?? null,
  };
}
