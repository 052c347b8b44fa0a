import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { REPO, testGithub } from "./github.ts";

// Stand-ins for the hosted agents' services. test/adapters/hosts/makers.test.ts holds each to its maker's own client and types.

export const KEY = "stand-in-key";
const AT = "2030-01-01T00:00:00Z";
const RUN = "run-00000000-0000-4000-8000-000000000000";
const NOT_FOUND = { status: 404, body: { error: { code: "not_found", message: "Not found." } } };

/**
 * Each has routes by method and path, the first of which makes a session. `its` is the state of that one session, which a test
 * may change, and `created` the request that made it.
 */
const SERVICES = {
  anthropic(its, created) {
    Object.assign(its, { status: "running", events: [], usage: {} });
    const session = () => ({
      id: "sesn_1",
      type: "session",
      status: its.status,
      metadata: created().metadata,
      usage: its.usage,
    });
    const idle = (type, more) => ({
      id: "sevt_1",
      type: "session.status_idle",
      processed_at: AT,
      stop_details: null,
      stop_reason: { type, ...more },
    });
    const failed = (type) => ({
      id: "sevt_2",
      type: "session.error",
      processed_at: AT,
      error: { type, message: "Add credit.", retry_status: { type: "exhausted" } },
    });
    const said = {
      id: "sevt_3",
      type: "agent.message",
      processed_at: AT,
      content: [{ type: "text", text: "Which total?" }],
    };
    const rest = (...events) => Object.assign(its, { status: "idle", events });
    return {
      brief: (body) => body.initial_events[0].content[0].text,
      queue: () => rest(),
      end: () => rest(idle("end_turn"), said),
      wait: () => rest(idle("requires_action", { event_ids: ["sevt_0"] })),
      runOut: () => rest(idle("retries_exhausted"), failed("billing_error")),
      use: () =>
        Object.assign(its.usage, {
          input_tokens: 1,
          cache_read_input_tokens: 2,
          cache_creation: { ephemeral_5m_input_tokens: 4 },
          output_tokens: 3,
          list_cost: { amount: "125", currency: "USD" },
        }),
      routes: {
        "POST /v1/sessions": session,
        "GET /v1/sessions": () => ({ data: created() ? [session()] : [], next_page: null }),
        "GET /v1/sessions/sesn_1": session,
        "GET /v1/sessions/sesn_1/events": () => ({ data: its.events, next_page: null }),
        "POST /v1/sessions/sesn_1/events": () => rest(idle("end_turn")) && { data: [] },
        "GET /v1/agents/agent_1": () => ({ id: "agent_1", type: "agent" }),
        "GET /v1/environments/env_1": () => ({ id: "env_1", type: "environment" }),
      },
    };
  },

  cursor(its, created) {
    Object.assign(its, { run: { status: "RUNNING" } });
    const times = { createdAt: AT, updatedAt: AT };
    const agent = () =>
      created() && {
        id: created().agentId,
        status: "ACTIVE",
        url: "https://cursor.example/a",
        latestRunId: RUN,
        ...times,
      };
    const run = () => ({ id: RUN, agentId: created().agentId, ...times, ...its.run });
    const totalUsage = { inputTokens: 1, cacheReadTokens: 2, cacheWriteTokens: 4, outputTokens: 3, totalTokens: 10 };
    return {
      brief: (body) => body.prompt.text,
      queue: () => Object.assign(its.run, { status: "CREATING" }),
      end: () => Object.assign(its.run, { status: "FINISHED", result: "Which total?" }),
      runOut: () => Object.assign(its.run, { status: "ERROR", error: { message: "You've hit your usage limit." } }),
      use: () => Object.assign(its, { cost: { rawCostCents: 150, chargedCents: 125 } }),
      routes: {
        "POST /v1/agents": () => ({ agent: agent(), run: run() }),
        "GET /v1/me": () => ({ apiKeyName: "abcd", createdAt: AT }),
        "GET /v1/agents/bc": agent,
        "GET /v1/agents/bc/usage": () => ({ totalUsage, cost: its.cost, runs: [] }),
        "GET /v1/agents/bc/runs/run": run,
        "POST /v1/agents/bc/runs/run/cancel": () => Object.assign(its.run, { status: "CANCELLED" }) && { id: RUN },
      },
    };
  },

  jules(its, created) {
    Object.assign(its, { state: "IN_PROGRESS", activities: [] });
    const source = {
      name: `sources/github/${REPO}`,
      id: `github/${REPO}`,
      githubRepo: { owner: "owner", repo: "project", isPrivate: false },
    };
    const session = () => {
      const { prompt, title, sourceContext } = created();
      return {
        name: "sessions/1",
        id: "1",
        prompt,
        title,
        sourceContext,
        createTime: AT,
        updateTime: AT,
        url: "https://jules.example/1",
        state: its.state,
        outputs: its.outputs,
      };
    };
    const become = (state, activity) =>
      Object.assign(its, {
        state,
        activities: [{ name: "sessions/1/activities/1", createTime: AT, originator: "agent", ...activity }],
      });
    const asked = { agentMessaged: { agentMessage: "Which total?" } };
    return {
      brief: (body) => body.prompt,
      queue: () => Object.assign(its, { state: "QUEUED" }),
      end: (gitPatch) =>
        Object.assign(become("COMPLETED", asked), {
          outputs: gitPatch && [{ changeSet: { source: source.name, gitPatch } }],
        }),
      wait: () => become("AWAITING_USER_FEEDBACK", asked),
      runOut: () => become("FAILED", { sessionFailed: { reason: "Daily quota exceeded." } }),
      routes: {
        "POST /sessions": session,
        "GET /sessions": () => (created() ? { sessions: [session()] } : {}),
        "GET /sessions/1": session,
        "GET /sessions/1/activities": () => ({ activities: its.activities }),
        "GET /sources": ({ query }) => (query.pageToken ? { sources: [source] } : { nextPageToken: "more" }),
        [`GET /${source.name}`]: () => source,
      },
      isCheck: ({ path }) => path.startsWith("/sources"),
    };
  },

  copilot(its, created) {
    Object.assign(its, { state: "in_progress", artifacts: [] });
    const task = () => ({
      id: "t-1",
      state: its.state,
      created_at: AT,
      html_url: "https://github.example/tasks/t-1",
      artifacts: its.artifacts,
    });
    const session = () => ({
      id: "s-1",
      state: its.state,
      created_at: AT,
      prompt: created().prompt,
      usage: its.usage,
      error: its.error,
    });
    const tasks = `/agents/repos/${REPO}/tasks`;
    const onBranch = (branch) => [
      { provider: "github", type: "branch", data: { head_ref: branch, base_ref: "trunk" } },
    ];
    return {
      brief: (body) => body.prompt,
      queue: () => Object.assign(its, { state: "queued" }),
      end: (branch, state = "completed") => Object.assign(its, { state, artifacts: branch ? onBranch(branch) : [] }),
      wait: () => Object.assign(its, { state: "waiting_for_user" }),
      runOut: () => Object.assign(its, { state: "failed", error: { message: "You are out of credits." } }),
      use: () => Object.assign(its, { usage: { type: "ai_credits", amount: 125e9 } }),
      isCheck: ({ query }) => query.per_page === "1",
      routes: {
        [`POST ${tasks}`]: task,
        [`GET ${tasks}`]: () => ({ tasks: created() ? [task()] : [] }),
        [`GET ${tasks}/t-1`]: () => ({ ...task(), sessions: [session()] }),
      },
    };
  },
};

export const HOSTED_KINDS = Object.keys(SERVICES);

/**
 * Starts a kind's stand-in, and points the repository at it. `launchAnswer` replaces the answer to a launch: `{ status, headers, body }`,
 * "hang up", or a function that gives a promise. Unless that is a 4xx, the session is made. `isUnlisted` hides it from searches,
 * which are all requests but those that `isCheck` picks.
 */
export async function hostedAgent(kind, repository) {
  const github = await testGithub();
  github.adopt(repository);
  const service = { its: {}, launches: [], exchanges: [], github };
  let created = null;
  Object.assign(
    service,
    SERVICES[kind](service.its, () => created),
  );
  const [launch] = Object.keys(service.routes);

  async function answer(request) {
    const route = `${request.method} ${request.path.replace(/\/(bc|run)-[\w-]+/g, "/$1")}`;
    const replaced = route === launch && service.launchAnswer;
    if (route === launch) service.launches.push(request.body);
    if (route === launch && !(replaced?.status < 500)) created = request.body;
    if (replaced) return typeof replaced === "function" ? replaced() : replaced;
    if (service.isUnlisted && created && !service.isCheck?.(request)) return { status: 503, body: {} };
    const body = service.routes[route]?.(request);
    if (body) service.exchanges.push(structuredClone({ route, request, answer: body }));
    return body ? { body } : NOT_FOUND;
  }

  if (kind === "copilot") for (const method of ["GET", "POST"]) github.route(method, /^\/agents\//, answer);
  else {
    service.url = await serve(answer);
    const own = kind === "anthropic" ? { agent: "agent_1", environment: "env_1" } : {};
    repository.write({
      ".abcd/.work.local/settings.json": JSON.stringify({ connectors: { [kind]: { baseUrl: service.url, ...own } } }),
    });
    Object.assign(repository.machine.env, {
      [`${kind.toUpperCase()}_API_KEY`]: KEY,
      ABCD_GITHUB_TOKEN: "stand-in-token",
    });
  }
  return Object.assign(service, { briefs: () => service.launches.map(service.brief) });
}

async function serve(answer) {
  const server = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const [url, sent] = [new URL(incoming.url, "http://127.0.0.1"), await text(incoming)];
    const request = {
      method,
      headers,
      path: url.pathname,
      search: url.search,
      query: Object.fromEntries(url.searchParams),
      body: sent ? JSON.parse(sent) : undefined,
    };
    const hasKey = [headers["x-goog-api-key"], headers.authorization?.replace("Bearer ", "")].includes(KEY);
    const given = hasKey ? await answer(request) : { status: 401, body: {} };
    if (given === "hang up") return incoming.socket.destroy();
    outgoing
      .writeHead(given.status ?? 200, { "content-type": "application/json", connection: "close", ...given.headers })
      .end(JSON.stringify(given.body));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
