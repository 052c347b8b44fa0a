import { createHash } from "node:crypto";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { closeHttpServer, createEmulator } from "emulate";
import { onTestFinished } from "vitest";
import { scratchFolder, writeFiles } from "./scratch.ts";

export const HOST = "github.localhost";
export const REPO = "owner/project";

const LOGINS = { owner: "owner", collaborator: "collaborator", stranger: "stranger", actions: "github-actions[bot]" };

/** On a busy machine, a connection that is kept open can be closed by the emulator just as it is used again. */
const JSON_CALL = { "content-type": "application/json", connection: "close" };

/** Someone who acts on the emulator directly, so their calls meet no route and stay out of the log. */
class Account {
  constructor(url, login, token) {
    Object.assign(this, { url, login, token });
  }

  /** A path is relative to the repository unless it starts with a slash. */
  async api(method, path, body) {
    const response = await fetch(`${this.url}${absolute(path)}`, {
      method,
      headers: { ...JSON_CALL, authorization: `token ${this.token}` },
      body: JSON.stringify(body),
    });
    const answer = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${answer}`);
    return answer ? JSON.parse(answer) : undefined;
  }

  /** Gives the new issue's number. */
  async issue(title, body = "", labels = []) {
    return (await this.api("POST", "issues", { title, body, labels })).number;
  }

  comment(issue, body) {
    return this.api("POST", `issues/${issue}/comments`, { body });
  }
}

function absolute(path) {
  return path.startsWith("/") ? path : `/repos/${REPO}${path && `/${path}`}`;
}

/**
 * A stateful GitHub with one public repository, for the real `gh`. gh sends every request, for any host, to a Unix
 * socket, where a forwarder logs it, lets a test answer it, and adds the ETags that the emulator lacks.
 *
 *     const github = await testGithub();
 *     github.adopt(repository);
 *     const number = await github.stranger.issue("A title", "A body");
 *     github.route("POST", "issues/1/comments", { status: 502 }, { times: 1 });
 *
 * The accounts are `owner` (whom gh is logged in as), `collaborator`, `stranger` and `actions`. Set GH_TOKEN to an
 * account's `token` to be another.
 */
export class Github {
  /** What gh asked, in order: `{ method, host, path, query, headers, body, status }`. */
  requests = [];
  #routes = [];

  static async start() {
    const github = new Github();
    await github.#start();
    return github;
  }

  async #start() {
    const accounts = Object.entries(LOGINS);
    this.emulator = await createEmulator({
      service: "github",
      hostname: "127.0.0.1",
      port: 0,
      seed: {
        tokens: Object.fromEntries(accounts.map(([role, login]) => [`as-${role}`, { login, scopes: ["repo"] }])),
        github: {
          users: accounts.map(([, login]) => ({ login })),
          repos: [{ owner: "owner", name: "project", default_branch: "trunk", auto_init: true }],
        },
      },
    });
    this.url = `http://127.0.0.1:${new URL(this.emulator.url).port}`;
    for (const [role, login] of accounts) this[role] = new Account(this.url, login, `as-${role}`);
    await this.owner.api("PUT", "collaborators/collaborator", { permission: "push" });

    this.folder = scratchFolder();
    const socket = join(this.folder, "socket");
    writeFiles(this.folder, { "config.yml": `version: "1"\nhttp_unix_socket: ${socket}\n` });
    this.server = createServer((incoming, outgoing) => this.#serve(incoming, outgoing)).listen(socket);
    await once(this.server, "listening");
    /** The variables with which gh reaches this GitHub. */
    this.env = { GH_HOST: HOST, GH_TOKEN: this.owner.token, GH_CONFIG_DIR: this.folder, GH_TELEMETRY: "0" };
  }

  /** Gives the repository a GitHub origin that git still finds on disk, and gives its machine `env`. */
  adopt(repository) {
    const url = `http://${HOST}/${REPO}.git`;
    Object.assign(repository.machine.env, this.env);
    // On a machine that tests share, the URL has led to another origin before.
    const [earlier] =
      /^url\..*(?=\.insteadof=http:\/\/github\.localhost)/m.exec(repository.git("config", "--global", "--list")) ?? [];
    if (earlier) repository.git("config", "--global", "--remove-section", earlier);
    repository.git("config", "--global", `url.${repository.origin}.insteadOf`, url);
    repository.git("remote", "set-url", "origin", url);
  }

  /**
   * Answers a route in the emulator's place; the newest match wins. `path` is as for `api`, or a RegExp for the
   * absolute path. `answer` is `{ status = 200, headers, body }`, "hang up", or an async function of
   * `(request, forward)` that gives either; `forward()` gives the emulator's own answer.
   */
  route(method, path, answer, { times = Number.POSITIVE_INFINITY } = {}) {
    const matches = (asked) => (path instanceof RegExp ? path.test(asked) : asked === absolute(path));
    this.#routes.unshift({ method, matches, answer, times });
  }

  async #serve(incoming, outgoing) {
    const { method, headers } = incoming;
    const url = new URL(incoming.url.replace(/^\/api\/v3/, ""), this.url);
    const sent = await text(incoming);
    const query = Object.fromEntries(url.searchParams);
    const body = sent ? JSON.parse(sent) : undefined;
    const request = { method, host: headers.host, path: url.pathname, query, headers, body };
    this.requests.push(request);

    const forward = () => this.#forward(request, url.search);
    const route = this.#routes.find((each) => each.times > 0 && each.method === method && each.matches(request.path));
    if (route) route.times--;
    const chosen = route?.answer ?? forward;
    const answer = typeof chosen === "function" ? await chosen(request, forward) : chosen;
    if (answer === "hang up") return incoming.socket.destroy();

    const [type, content = ""] =
      typeof answer.body === "string" ? ["text/plain", answer.body] : ["application/json", JSON.stringify(answer.body)];
    const status = answer.status ?? 200;
    const etag = method === "GET" && status === 200 && `W/"${createHash("sha256").update(content).digest("hex")}"`;
    request.status = etag === headers["if-none-match"] ? 304 : status;
    if (request.status === 304) return outgoing.writeHead(304, { etag }).end();
    outgoing.writeHead(status, { "content-type": type, ...(etag && { etag }), ...answer.headers });
    outgoing.end(content);
  }

  async #forward({ method, path, headers, body }, search) {
    // The emulator would take any token for the owner's.
    const isKnown = Object.keys(LOGINS).some((role) => headers.authorization?.endsWith(` as-${role}`));
    if (!isKnown) return { status: 401, body: { message: "Bad credentials" } };
    const response = await fetch(`${this.url}${path}${search}`, {
      method,
      headers: { ...JSON_CALL, authorization: headers.authorization },
      body: JSON.stringify(body),
    });
    const content = (await response.text()).replaceAll(this.emulator.url, `http://${HOST}`);
    const link = response.headers.get("link");
    return { status: response.status, headers: link ? { link } : {}, body: content ? JSON.parse(content) : undefined };
  }

  async dispose() {
    await Promise.all([closeHttpServer(this.server), this.emulator.close()]);
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** A GitHub that lasts for the running test. */
export async function testGithub() {
  const github = await Github.start();
  onTestFinished(() => github.dispose());
  return github;
}
