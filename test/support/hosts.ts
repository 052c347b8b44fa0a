import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";
import { openCheckout } from "../../adapters/git/checkout.ts";
import { workingTree } from "../../adapters/git/tree.ts";
import { journalPath, workPath } from "../../adapters/home/request-files.ts";
import { readProject } from "../../adapters/project/project.ts";
import { inScope } from "../../adapters/system/scope.ts";
import { testGithub } from "./github.ts";
import { hostedAgent } from "./hosted-agents.ts";
import { testMachine, writeFiles } from "./scratch.ts";
import { projectRoot } from "./tools.ts";

export const ATTEMPT = "0123456789abcdef";
export const BRIEF =
  '# Work item iss-1\n\nIt\'s "quoted", with $(touch expanded), `touch expanded`, $HOME, \\n and é.\nThis is attempt `0123456789abcdef`.\n';
export const TOKEN = ["sk", "ant", "oat01", "standin".repeat(4)].join("-");
export const SIGNED_IN = {
  loggedIn: true,
  authMethod: "claude.ai",
  apiProvider: "firstParty",
  subscriptionType: "max",
};

/** Puts programs first on the machine's PATH. */
export function install(machine, programs) {
  const bin = join(machine.folder, "bin");
  writeFiles(bin, programs);
  if (!machine.env.PATH.startsWith(bin)) machine.env.PATH = `${bin}:${machine.env.PATH}`;
}

export function personal(repository, keys, environment = "") {
  repository.write({
    ".abcd/.work.local/settings.json": JSON.stringify({ connectors: { claude: keys } }),
    ".abcd/.work.local/cloud/environment": `${environment}\n`,
  });
}

/** One connector's driver, called in this process with a scratch machine's environment. */
export async function driven(connectors, files = {}) {
  const machine = testMachine();
  const repository = machine.repository({
    ".abcd/cloud.json": JSON.stringify({ version: 1, gates: [], connectors }),
    ...files,
  });
  vi.stubEnv("ABCD_HOME", machine.home);
  // Tests may run as root, which `local` refuses, and this process cannot change its user.
  const user = vi.spyOn(process, "getuid").mockReturnValue(1000);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    user.mockRestore();
  });
  const [connector] = (await readProject(workingTree(repository.root))).connectors;
  const within = (work, variables) => inScope({ environment: { ...machine.env, ...variables } }, work);
  const more = {};
  const context = async () => ({
    ...more,
    checkout: await openCheckout(repository.root),
    item: "iss-1",
    attempt: ATTEMPT,
    branch: `${connector.wipPrefix}iss-1`,
    defaultBranch: "trunk",
    startBranch: "trunk",
    clones: join(machine.home, "worktrees"),
  });
  const call = (method, ...args) => within(async () => connector.driver[method](await context(), ...args));
  const briefFile = workPath(ATTEMPT, "brief");
  const launch = (brief = BRIEF) => {
    writeFiles("/", { [briefFile]: brief });
    return call("launch", briefFile);
  };
  const seen = (name) => {
    const file = join(machine.env.HOME, name);
    return existsSync(file) ? readFileSync(file, "utf8") : "";
  };
  return {
    ...connector,
    machine,
    repository,
    within,
    /** More keys for the context of each later call. */
    more,
    call,
    launch,
    /** A file that a stand-in wrote in the scratch HOME. */
    seen,
    /** The brief of each session that the host was asked for. Stand-in programs end each with a NUL. */
    briefs: () => seen("briefs").split("\0").slice(0, -1),
    send: (brief) => call("prepare").then(() => launch(brief)),
    ask: (method) => within(async () => connector.driver[method]((await context()).checkout)),
    journal: () => readFileSync(journalPath(ATTEMPT), "utf8"),
  };
}

export const CREATED = {
  "self-hosted": `echo '{"ok":true,"session_id":"session_01A","url":"https://claude.ai/code/session_01A"}'`,
  cloud: String.raw`printf 'Created cloud session: abcd\n\033[2mView:\033[7Ghttps://claude.ai/code/session_01A?from=cli&m=0\033[0m\n'`,
};

/** A stand-in for Claude Code. `launch` is the shell text with which it answers one. */
export function installClaude(machine, { launch = "", account = SIGNED_IN, version = "2.1.358" } = {}) {
  install(machine, {
    claude: `#!/bin/sh
case $1 in
  --version) echo '${version} (Claude Code)' >&3; exit ;;
  auth) echo '${JSON.stringify(account)}' >&3; exit ;;
  --cloud) test -t 0 && test -t 3 || { echo '--cloud requires an interactive terminal' >&2; exit 1; }; printf %s "$2" ;;
  -p) echo "$@" > ~/arguments; cat ;;
esac 3>&1 >> ~/briefs
printf '\\0' >> ~/briefs
${launch}
`,
  });
}

export async function claudeBy(route, standIn = {}) {
  const host = await driven({ claude: { kind: "claude" } });
  personal(host.repository, { route }, route === "self-hosted" ? "ccpool_1" : "");
  installClaude(host.machine, { launch: CREATED[route], ...standIn });
  return host;
}

/** A stand-in for the fire endpoint. Set `answer` to `{ status, headers, body }`, "hang up", or a function to wait for. */
export async function routineServer() {
  const body = { claude_code_session_id: "session_01A", claude_code_session_url: "https://claude.ai/code/session_01A" };
  const routine = { requests: [], answer: { body } };
  const server = createServer(async (incoming, outgoing) => {
    routine.requests.push({
      url: incoming.url,
      headers: incoming.headers,
      body: JSON.parse((await text(incoming)) || "{}"),
    });
    if (typeof routine.answer === "function") await routine.answer();
    if (routine.answer === "hang up") return incoming.socket.destroy();
    const { status = 200, headers, body } = routine.answer;
    outgoing.writeHead(status, { connection: "close", ...headers }).end(JSON.stringify(body));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(routine, { close, keys: { routine: "trig_1", token: { variable: "ROUTINE_TOKEN" }, baseUrl } });
}

export async function claudeByRoutine() {
  const host = await driven({ claude: { kind: "claude" } });
  const routine = await routineServer();
  personal(host.repository, routine.keys);
  host.machine.env.ROUTINE_TOKEN = TOKEN;
  return { ...host, routine, briefs: () => routine.requests.map(({ body }) => body.text) };
}

export const WORKFLOW = "actions/workflows/abcd-actions.yml";

/** The real gh, with routes in the place of Actions. */
export async function actions() {
  const host = await driven({ actions: { kind: "github-actions", agent: "claude" } });
  const github = await testGithub();
  github.adopt(host.repository);
  const run = { id: 77, status: "in_progress", conclusion: null, html_url: "https://github.example/runs/77" };
  github.route("GET", WORKFLOW, { body: { state: "active" } });
  github.route("POST", `${WORKFLOW}/dispatches`, { body: { workflow_run_id: run.id, html_url: run.html_url } });
  github.route("GET", "actions/runs/77", () => ({ body: run }));
  github.route("POST", "actions/runs/77/cancel", () => {
    Object.assign(run, { status: "completed", conclusion: "cancelled" });
    return { status: 202, body: {} };
  });
  const dispatches = () => github.requests.filter(({ path }) => path.endsWith("/dispatches"));
  return { ...host, github, run, dispatches, briefs: () => dispatches().map(({ body }) => body.inputs.brief) };
}

/** One of the hosted agents, with its stand-in as `service`. */
export async function hosted(kind) {
  const host = await driven({ [kind]: { kind } });
  const service = await hostedAgent(kind, host.repository);
  return { ...host, service, briefs: service.briefs };
}

/** The files of the example connector, as the manual prints them. */
export function documentedConnector() {
  const page = readFileSync(join(projectRoot, "docs/hosts/script.md"), "utf8");
  const blocks = page.matchAll(/^`(scripts\/\S+)`\n\n```\w+\n(.*?)^```/gms);
  return Object.fromEntries([...blocks].map(([, path, content]) => [path, content]));
}

export function installBox(machine, { whoami = "true", start = "echo b-1" } = {}) {
  install(machine, {
    box: `#!/bin/sh\nif [ "$1" = whoami ]; then ${whoami}; exit; fi\n{ cat; printf '\\0'; } >> ~/briefs\n${start}\n`,
  });
}

export async function box(files = {}) {
  const host = await driven({}, { ...documentedConnector(), ...files });
  personal(host.repository, {}, "small");
  installBox(host.machine);
  return host;
}
