import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { HOSTED_KINDS, KEY } from "../../support/hosted-agents.ts";
import { hosted } from "../../support/hosts.ts";
import { npmTool } from "../../support/npm-tool.ts";

// A stand-in that only agreed with abcd would prove nothing. So all that passes between them is held to the maker's own types, and
// the maker's own client has to get the same from the stand-in, by the same calls.

const modules = await npmTool(
  "host-sdks",
  "--omit=optional",
  "@anthropic-ai/sdk@1.25.0",
  "@cursor/sdk@1.5.3",
  "@google/jules-sdk@0.2.0",
  "@octokit/openapi-types@30.0.0",
);

const TYPES = `
import type * as Sessions from "@anthropic-ai/sdk/resources/beta/sessions/sessions";
import type * as Events from "@anthropic-ai/sdk/resources/beta/sessions/events";
import type * as Cursor from "../node_modules/@cursor/sdk/dist/esm/cloud-api-client.js";
import type * as Jules from "../node_modules/@google/jules-sdk/dist/types.js";
import type { operations } from "@octokit/openapi-types";
type Task<Name extends "list-tasks-for-repo" | "get-task-by-repo-and-id"> = operations[\`agent-tasks/\${Name}\`]["responses"][200]["content"]["application/json"];
type NewTask = operations["agent-tasks/create-task-in-repo"];
`;

/** For each route, the types of its answer and of its request. Jules's client declares none for its activities or its requests. */
// biome-ignore format: a table
const ROUTES = {
  "POST /v1/sessions": ["Partial<Sessions.BetaManagedAgentsSession>", "Sessions.SessionCreateParams"],
  "GET /v1/sessions": ["{ data: Partial<Sessions.BetaManagedAgentsSession>[]; next_page: null }"],
  "GET /v1/sessions/sesn_1": ["Partial<Sessions.BetaManagedAgentsSession>"],
  "GET /v1/sessions/sesn_1/events": ["{ data: Events.BetaManagedAgentsSessionEvent[]; next_page: null }"],
  "POST /v1/sessions/sesn_1/events": ["Events.BetaManagedAgentsSendSessionEvents", "Events.EventSendParams"],
  "POST /v1/agents": ["{ agent: Cursor.V1Agent; run: Cursor.V1Run }", "Cursor.V1CreateAgentRequest"],
  "GET /v1/me": ["Cursor.V1MeResponse"],
  "GET /v1/agents/bc": ["Cursor.V1Agent"],
  "GET /v1/agents/bc/usage": ["Cursor.V1AgentUsageResponse"],
  "GET /v1/agents/bc/runs/run": ["Cursor.V1Run"],
  "POST /sessions": ["Jules.RestSessionResource", "Partial<Jules.RestSessionResource>"],
  "GET /sessions": ["{ sessions: Jules.RestSessionResource[] }"],
  "GET /sessions/1": ["Jules.RestSessionResource"],
  "GET /sources": ["{ sources?: Jules.RestSource[]; nextPageToken?: string }"],
  "POST /agents/repos/owner/project/tasks": ['NewTask["responses"][201]["content"]["application/json"]', 'NewTask["requestBody"]["content"]["application/json"]'],
  "GET /agents/repos/owner/project/tasks": ['Task<"list-tasks-for-repo">'],
  "GET /agents/repos/owner/project/tasks/t-1": ['Task<"get-task-by-repo-and-id">'],
};

const PATCH = { unidiffPatch: "diff", baseCommitId: "abc", suggestedCommitMessage: "Mend it" };

/** Has abcd make each of its calls, with the session in each state. */
async function exercise(kind) {
  const host = await hosted(kind);
  const { service, call } = host;
  host.more.maxUsd = 1;
  await host.ask("diagnose");
  const session = await host.send();
  await call("find");
  if (host.driver.cancel) await call("cancel", session);
  const end = () => service.end({ jules: PATCH, copilot: "copilot/total" }[kind]);
  for (const change of [service.queue, service.use, service.wait, service.runOut, end])
    if (change?.()) await call("status", session);
  return { ...host, session };
}

function scratchBesideModules() {
  const folder = mkdtempSync(join(modules, "..", "check-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("abcd's requests and the stand-ins' answers have the makers' types, and a wrong field would not", async () => {
  const lines = new Set();
  for (const kind of HOSTED_KINDS)
    for (const { route, request, answer } of (await exercise(kind)).service.exchanges)
      for (const [index, type] of (ROUTES[route] ?? []).entries())
        lines.add(`(${JSON.stringify([answer, request.body][index])}) satisfies ${type};`);
  expect(
    Object.values(ROUTES)
      .flat()
      .filter((type) => ![...lines].some((line) => line.endsWith(` ${type};`))),
  ).toEqual([]);

  const folder = scratchBesideModules();
  const wrong = '({ prompt: { text: "" }, autoCreatePr: false }) satisfies Cursor.V1CreateAgentRequest;';
  writeFileSync(join(folder, "exchanges.ts"), [TYPES, ...lines, wrong].join("\n"));
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: "esnext",
    moduleResolution: "bundler",
    types: [],
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  const { stdout } = await execa("tsc", ["-p", folder, "--pretty", "false"], { preferLocal: true, reject: false });
  expect(stdout.split("\n")).toEqual([expect.stringContaining("'autoCreatePr' does not exist")]);
});

/** Each prints what the client makes of the session. GitHub's client is the real gh, which every test of Copilot uses. */
const CLIENTS = {
  anthropic: [
    `const { beta } = new (await import("@anthropic-ai/sdk")).default({ apiKey: key, baseURL: url });
    await beta.agents.retrieve("agent_1");
    await beta.environments.retrieve("env_1");
    await beta.sessions.create(launch);
    await beta.sessions.list({ limit: 100 });
    const types = ["session.status_idle", "session.status_running", "session.error", "agent.message"];
    const [{ stop_reason }] = (await beta.sessions.events.list(id, { order: "desc", limit: 20, types })).data;
    await beta.sessions.events.send(id, { events: [{ type: "user.interrupt" }] });
    return [(await beta.sessions.retrieve(id)).usage.list_cost.amount, stop_reason.type];`,
    ["125", "end_turn"],
  ],
  cursor: [
    `process.env.CURSOR_BACKEND_URL = url;
    const { Agent, Cursor } = await import("@cursor/sdk");
    const options = { apiKey: key, runtime: "cloud", agentId: id };
    await Cursor.me(options);
    await Agent.get(id, options);
    const agent = await Agent.create({ apiKey: key, agentId: id, cloud: { repos: launch.repos, workOnCurrentBranch: true, autoCreatePR: false } });
    const run = await Agent.getRun((await agent.send(launch.prompt.text)).id, options);
    await Agent.cancelRun(run.id, options);
    return [run.status, run.result, (await Agent.getUsage(id, options)).cost.chargedCents];`,
    ["finished", "Which total?", 125],
  ],
  jules: [
    `const jules = (await import("@google/jules-sdk")).connect({ apiKey: key, baseUrl: url });
    const sources = [];
    for await (const { name } of jules.sources()) sources.push(name);
    const { state, outputs } = await jules.session(id).info();
    const [{ message }] = (await jules.session(id).activities.list()).activities;
    await jules.run({ prompt: launch.prompt, title: launch.title, source: { github: "owner/project", baseBranch: "trunk" }, autoPr: false });
    await jules.sessions({ pageSize: 100 });
    return [sources, state, outputs[0].changeSet.gitPatch.unidiffPatch, message];`,
    [["sources/github/owner/project"], "completed", "diff", "Which total?"],
  ],
};

test.each(Object.entries(CLIENTS))(
  "the maker's client for %s makes abcd's calls, and understands the stand-in",
  async (kind, [code, expected]) => {
    const { service, session, machine } = await exercise(kind);
    const ours = service.exchanges.splice(0);
    const given = { url: service.url, key: KEY, id: session.id, launch: service.launches[0] };
    const file = join(scratchBesideModules(), "client.mjs");
    writeFileSync(
      file,
      `const [real, { url, key, id, launch }] = [fetch, ${JSON.stringify(given)}];
    globalThis.fetch = (to, ...rest) => (String(to.url ?? to).startsWith(url) ? real(to, ...rest) : Promise.reject(new Error("Not loopback")));
    console.log(JSON.stringify(await (async () => { ${code} })()));
    process.exit();`,
    );
    const ran = await machine.run([process.execPath, file], { keepRoot: true });
    expect(ran.stdout && JSON.parse(ran.stdout), ran.stderr.slice(-2000)).toEqual(expected);

    const HEADERS = ["x-api-key", "x-goog-api-key", "authorization", "anthropic-version", "anthropic-beta"];
    const callOf = ({ route, request }) => ({
      route,
      ...Object.fromEntries(HEADERS.map((name) => [name, request.headers[name]])),
    });
    expect(service.exchanges.map(callOf)).toEqual(expect.arrayContaining(ours.map(callOf)));
    const queryOf = (exchanges) => exchanges.find(({ route }) => /GET .*events/.test(route))?.request.search;
    expect(queryOf(ours)).toBe(queryOf(service.exchanges));
    const [first, second] = service.launches.map(({ name: _, ...body }) => body);
    expect(second).toMatchObject(first);
  },
);
