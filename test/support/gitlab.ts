import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { schemaFaults } from "./gitlab-schema.ts";

export const PROJECT = "group/subgroup/project";

const ACCOUNTS = [["owner", 50], ["collaborator", 30], ["reader", 20], ["stranger"], ["project_1_bot_0a1b", 40]].map(
  ([username, level], index) => ({ user: { id: index + 1, username, name: `The ${username}` }, level }),
);
const userNamed = (name) => ACCOUNTS.find(({ user }) => user.username === name)?.user;
const NOT_FOUND = { status: 404, body: { message: "404 Not found" } };
/** As GitLab finds one: at the margin, after it has dropped each CR. */
const QUICK_ACTION = /^\/[a-z_]+(?: .*)?$/gim;

/**
 * A stand-in for a GitLab with one public project in a subgroup, on a port and under a sub-path, for the real `glab`.
 * No GitLab server can be installed from a package cache. Each exchange is checked as gitlab-schema.ts says.
 * A token is `as-<account>`. The repository stays on disk, where git finds it through `insteadOf`.
 */
class Gitlab {
  /** What glab asked, in order. */
  requests = [];
  /** Given first, in the stand-in's place. */
  answers = [];
  /** The quick actions that a real GitLab would have run. */
  quickActions = [];
  issues = [];
  mergeRequests = [];
  statuses = [];
  visibility = "public";
  faults = [];
  #notes = [];
  #lastId = 100;

  async start() {
    this.server = createServer((incoming, outgoing) => this.#serve(incoming, outgoing)).listen(0, "127.0.0.1");
    await once(this.server, "listening");
    this.host = `127.0.0.1:${this.server.address().port}`;
    this.page = `http://${this.host}/lab/${PROJECT}`;
    return this;
  }

  /** Logs the repository's machine in with glab, and makes this its origin, with a login in the URL. */
  async adopt(repository) {
    this.repository = repository;
    const url = `${this.page.replace("://", "://owner:dummy-pass-1@")}.git`;
    repository.git("config", "--global", `url.${repository.origin}.insteadOf`, url);
    repository.git("remote", "set-url", "origin", url);
    const login = `token: as-owner, user: owner, api_protocol: http, subfolder: lab`;
    const file = `${repository.machine.env.HOME}/.config/glab-cli/config.yml`;
    const script = 'umask 077; mkdir -p "$(dirname "$0")"; cat > "$0"';
    await repository.machine.run(["sh", "-c", script, file], {
      input: `host: "${this.host}"\nhosts:\n  "${this.host}": { ${login} }\n`,
    });
  }

  issue(author, title, description = "", more = {}) {
    const iid = this.issues.length + 1;
    const fields = { title, description, state: "opened", labels: [], confidential: false, moved_to_id: null };
    this.issues.push({
      id: ++this.#lastId,
      iid,
      ...fields,
      author: userNamed(author),
      web_url: `${this.page}/-/work_items/${iid}`,
      ...more,
    });
    return this.issues.at(-1);
  }

  /** `thread` is `issues/1` or `merge_requests/1`. */
  note(author, thread, body, { discussion, ...more } = {}) {
    const id = ++this.#lastId;
    const note = {
      id,
      body,
      author: userNamed(author),
      updated_at: new Date().toISOString(),
      system: false,
      internal: false,
      ...more,
    };
    this.#notes.push({ thread, discussion: discussion ?? createHash("sha1").update(String(id)).digest("hex"), note });
    return note;
  }

  notes(thread) {
    return this.#notes.filter((each) => each.thread === thread).map(({ note }) => note);
  }

  /** What has no field in the API, by issue or merge request. */
  blockers = new Map();
  reviewers = new Map();

  #written(given = "") {
    const content = given.replaceAll("\r", "");
    this.quickActions.push(...(content.match(QUICK_ACTION) ?? []));
    return content.replace(QUICK_ACTION, "").trim();
  }

  #shown(request) {
    const tip = this.repository.originGit(
      "for-each-ref",
      "--format=%(objectname)",
      `refs/heads/${request.source_branch}`,
    );
    return {
      ...request,
      draft: /^(?:draft:|\[draft\]|\(draft\))/i.test(request.title),
      sha: "sha" in request ? request.sha : tip,
    };
  }

  #routes({ query, body }, user) {
    const issue = (iid) => this.issues[iid - 1];
    const request = (iid) => this.mergeRequests[iid - 1];
    const exists = (kind, iid) => (kind === "issues" ? issue(iid) : request(iid));
    const byTime = (one, other) => one.updated_at.localeCompare(other.updated_at) || one.id - other.id;
    return {
      "GET ": () => ({ id: 1, path_with_namespace: PROJECT, visibility: this.visibility }),
      "GET /members/all/(\\d+)": (id) =>
        ACCOUNTS[id - 1]?.level && { ...ACCOUNTS[id - 1].user, access_level: ACCOUNTS[id - 1].level },
      "GET /labels": () =>
        [...new Set(this.issues.flatMap(({ labels }) => labels))]
          .filter((name) => name.toLowerCase().includes(query.search.toLowerCase()))
          .map((name) => ({ name })),
      "GET /issues": () =>
        this.issues.filter(
          ({ state, labels }) => state === query.state && (!query.labels || labels.includes(query.labels)),
        ),
      "POST /issues": () => this.issue(user.username, body.title, this.#written(body.description)),
      "GET /issues/(\\d+)": issue,
      "GET /issues/(\\d+)/links": (iid) =>
        issue(iid) &&
        (this.blockers.get(Number(iid)) ?? []).map(([other, link_type]) => ({ ...issue(other), link_type })),
      "GET /(issues|merge_requests)/(\\d+)/notes": (kind, iid) => {
        const notes =
          query.order_by === "updated_at"
            ? this.notes(`${kind}/${iid}`).toSorted(byTime)
            : this.notes(`${kind}/${iid}`);
        return exists(kind, iid) && (query.sort === "asc" ? notes : notes.toReversed());
      },
      "POST /(issues|merge_requests)/(\\d+)(?:/discussions/(\\w+))?/notes": (kind, iid, discussion) =>
        exists(kind, iid) && this.note(user.username, `${kind}/${iid}`, this.#written(body.body), { discussion }),
      "GET /merge_requests/(\\d+)/discussions": (iid) => {
        const here = this.#notes.filter(({ thread }) => thread === `merge_requests/${iid}`);
        return [...new Set(here.map(({ discussion }) => discussion))].map((id) => ({
          id,
          notes: here.filter(({ discussion }) => discussion === id).map(({ note }) => note),
        }));
      },
      "GET /merge_requests/(\\d+)/reviewers": (iid) =>
        (this.reviewers.get(Number(iid)) ?? []).map(([name, state]) => ({ user: userNamed(name), state })),
      "GET /merge_requests": () =>
        this.mergeRequests
          .filter(({ state, source_branch }) => state === query.state && source_branch === query.source_branch)
          .map(({ head_pipeline, ...listed }) => this.#shown(listed)),
      "POST /merge_requests": () => {
        const iid = this.mergeRequests.length + 1;
        const fields = {
          state: "opened",
          source_project_id: 1,
          target_project_id: 1,
          web_url: `${this.page}/-/merge_requests/${iid}`,
        };
        this.mergeRequests.push({
          id: ++this.#lastId,
          iid,
          ...body,
          description: this.#written(body.description),
          ...fields,
        });
        return this.#shown(request(iid));
      },
      "GET /merge_requests/(\\d+)": (iid) => request(iid) && this.#shown(request(iid)),
      "PUT /merge_requests/(\\d+)": (iid) =>
        request(iid) &&
        this.#shown(
          Object.assign(request(iid), body, "description" in body && { description: this.#written(body.description) }),
        ),
      "GET /repository/branches/([^/]+)": (name) => ({
        commit: { id: this.repository.originGit("rev-parse", `refs/heads/${decodeURIComponent(name)}`) },
      }),
      "GET /repository/commits/(\\w+)/statuses": (commit) => this.statuses.filter(({ sha }) => sha === commit),
    };
  }

  #answer(request) {
    const { method, path, query, headers } = request;
    const user = userNamed(headers["private-token"]?.replace(/^as-/, ""));
    if (!user) return { status: 401, body: { message: "401 Unauthorized" } };
    if (path === "/user") return { body: user };
    if (path === "/users") return { body: [userNamed(query.username) ?? []].flat() };
    if (path === "/personal_access_tokens/self") return { body: { active: true, expires_at: "2099-01-31" } };
    const within = path.replace(`/projects/${encodeURIComponent(PROJECT)}`, `${method} `);
    for (const [route, answer] of Object.entries(this.#routes(request, user))) {
      const match = new RegExp(`^${route}$`).exec(within);
      if (!match) continue;
      const body = answer(...match.slice(1));
      if (!body) return NOT_FOUND;
      if (!Array.isArray(body) || /links|reviewers/.test(route)) return { status: method === "POST" ? 201 : 200, body };
      const [size, page] = [Math.min(query.per_page ?? 20, 100), Number(query.page ?? 1)];
      return {
        headers: { "x-next-page": body.length > page * size ? page + 1 : "" },
        body: body.slice((page - 1) * size, page * size),
      };
    }
    return NOT_FOUND;
  }

  async #serve(incoming, outgoing) {
    const { method, headers } = incoming;
    const url = new URL(incoming.url, this.page);
    const sent = await text(incoming);
    const path = url.pathname.replace(/^\/lab\/api\/v4/, "");
    const request = {
      method,
      path,
      query: Object.fromEntries(url.searchParams),
      headers,
      body: sent ? JSON.parse(sent) : undefined,
    };
    this.requests.push(request);
    const {
      status = 200,
      headers: more,
      body,
    } = this.answers.shift() ?? (path === url.pathname ? NOT_FOUND : this.#answer(request));
    if (path !== url.pathname) this.faults.push(...schemaFaults({ ...request, status, answer: body }));
    const content = JSON.stringify(body ?? {});
    const etag = method === "GET" && status === 200 && `W/"${createHash("sha256").update(content).digest("hex")}"`;
    if (etag === headers["if-none-match"]) return outgoing.writeHead(304, { etag }).end();
    outgoing.writeHead(status, { "content-type": "application/json", ...(etag && { etag }), ...more }).end(content);
  }
}

/** A GitLab that lasts for the running test. */
export async function testGitlab() {
  const gitlab = await new Gitlab().start();
  onTestFinished(() => {
    gitlab.server.close().closeAllConnections();
    expect([...new Set(gitlab.faults)]).toEqual([]);
  });
  return gitlab;
}
