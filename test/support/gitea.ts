import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { execa } from "execa";
import getPort from "get-port";
import { afterAll, expect, inject, onTestFinished } from "vitest";
import { asOrdinaryUser, scratchFolder, writeFiles } from "./scratch.ts";

export const PASSWORD = "dummy-pass-1";
const ROLES = ["owner", "collaborator", "reader", "stranger"];
/** Gitea's own default is 50. A smaller page shows sooner whether a list is read to its end. */
export const GITEA_PAGE = 5;

/**
 * The real Gitea, on a port and under a sub-path. None of its accounts is an administrator of the server.
 *
 *     const gitea = fileGitea();
 *     const project = await (await gitea()).adopt(repository);
 *     await project.stranger.api("POST", "issues", { title: "A title" });
 */
class Gitea {
  #repositories = 0;

  async start() {
    this.folder = scratchFolder();
    const port = await getPort({ host: "127.0.0.1" });
    this.url = `http://127.0.0.1:${port}/forge`;
    writeFiles(this.folder, {
      "custom/conf/app.ini": `[server]\nHTTP_ADDR=127.0.0.1\nHTTP_PORT=${port}\nROOT_URL=${this.url}/\nLOCAL_ROOT_URL=${this.url}/\nUSE_SUB_URL_PATH=true
DISABLE_SSH=true\nSSH_DOMAIN=ssh.example.test\nOFFLINE_MODE=true\n[database]\nDB_TYPE=sqlite3\nSQLITE_JOURNAL_MODE=WAL
[security]\nINSTALL_LOCK=true\nPASSWORD_HASH_ALGO=pbkdf2_v1\n[api]\nMAX_RESPONSE_ITEMS=${GITEA_PAGE}
[time]\nDEFAULT_UI_LOCATION=Asia/Tokyo\n[cron.update_checker]\nENABLED=false\n[log]\nLEVEL=Error\n`,
    });
    // Gitea refuses root.
    const [program, ...prefix] = [...asOrdinaryUser, inject("gitea")];
    const env = { PATH: "/usr/bin:/bin", HOME: this.folder, GITEA_WORK_DIR: this.folder };
    const run = (args, more) =>
      execa(program, [...prefix, ...args], { cwd: this.folder, env, extendEnv: false, ...more });
    await run(["migrate"]);
    this.tokens = {};
    for (const role of ROLES) {
      const account = ["--username", role, "--password", PASSWORD, "--email", `${role}@example.test`];
      const { stdout } = await run([
        "admin",
        "user",
        "create",
        ...account,
        "--must-change-password=false",
        "--access-token",
      ]);
      this.tokens[role] = /[0-9a-f]{40}/.exec(stdout)[0];
    }
    this.process = run(["web"], { reject: false, killSignal: "SIGKILL" });
    await expect
      .poll(() =>
        fetch(`${this.url}/api/healthz`).then(
          ({ ok }) => ok,
          () => false,
        ),
      )
      .toBe(true);
    return this;
  }

  /** Makes a public repository there, with `repository`'s commits, and makes that its origin, with a login in the URL. */
  async adopt(repository) {
    const repo = `owner/project-${++this.#repositories}`;
    const accounts = Object.fromEntries(ROLES.map((role) => [role, this.#account(role, repo)]));
    await accounts.owner.api("POST", "/user/repos", { name: repo.split("/")[1], default_branch: "trunk" });
    await accounts.owner.api("PUT", "collaborators/collaborator", { permission: "write" });
    await accounts.owner.api("PUT", "collaborators/reader", { permission: "read" });
    const page = `${this.url}/${repo}`;
    repository.origin = `${page.replace("://", `://owner:${PASSWORD}@`)}.git`;
    repository.git("remote", "set-url", "origin", repository.origin);
    repository.git("push", "origin", "trunk");
    Object.assign(repository.machine.env, { ABCD_FORGE: "gitea", GITEA_TOKEN: this.tokens.owner });
    // Gitea takes a push in after it has answered.
    await expect.poll(async () => (await accounts.owner.api("GET", "")).empty).toBe(false);
    return { ...accounts, repo, page };
  }

  #account(role, repo) {
    const token = this.tokens[role];
    const api = async (method, path, body) => {
      const full = path.startsWith("/") ? path : `/repos/${repo}${path && `/${path}`}`;
      const headers = { authorization: `token ${token}`, "content-type": "application/json", connection: "close" };
      const response = await fetch(`${this.url}/api/v1${full}`, { method, headers, body: JSON.stringify(body) });
      const answer = await response.text();
      if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${answer}`);
      return answer ? JSON.parse(answer) : undefined;
    };
    return {
      token,
      api,
      async label(number, ...names) {
        const known = await api("GET", "labels");
        for (const name of names.filter((each) => !known.some((label) => label.name === each)))
          await api("POST", "labels", { name, color: "#cccccc" });
        await api("POST", `issues/${number}/labels`, { labels: names });
      },
      /** Gitea refuses until it has checked that the pull request can merge. */
      merge: (number, style) =>
        expect
          .poll(() => api("POST", `pulls/${number}/merge`, { Do: style }).then(() => "merged", String))
          .toBe("merged"),
    };
  }

  /**
   * A proxy for the running test, which logs the API's calls and gives `answers` first. It runs in the test's process, so
   * nothing that the test waits for synchronously, such as git, may go through it.
   */
  async proxy() {
    const proxy = { requests: [], answers: [] };
    const server = createServer(async (incoming, outgoing) => {
      const { method, url, headers } = incoming;
      proxy.requests.push({ method, path: url, headers });
      const body = (await text(incoming)) || undefined;
      const [answer] = proxy.answers.splice(0, 1);
      if (answer) return outgoing.writeHead(answer.status, answer.headers).end();
      const forwarded = {
        authorization: headers.authorization,
        "content-type": "application/json",
        connection: "close",
      };
      const response = await fetch(new URL(url, this.url), { method, headers: forwarded, body, redirect: "manual" });
      outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.text());
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => server.close().closeAllConnections());
    return Object.assign(proxy, { url: `http://127.0.0.1:${server.address().port}/forge` });
  }

  async dispose() {
    this.process?.kill();
    await this.process;
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** One Gitea for all the tests of a file. It starts when it is first asked for. */
export function fileGitea() {
  const gitea = new Gitea();
  let starting = null;
  afterAll(() => starting && gitea.dispose());
  return () => {
    starting ??= gitea.start();
    return starting;
  };
}
