import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { writeFiles } from "./scratch.ts";

/**
 * Makes the machine a throwaway one for real root, and gives a shell on it. Each command runs in a mount namespace in
 * which only the scratch folder can be written. It has its own /etc, with one user, and Node is in root's closed home.
 */
export function rootShell(machine) {
  const [inside, { HOME }] = [(path) => join(machine.folder, path), machine.env];
  writeFiles(machine.folder, {
    "etc/passwd": `root:x:0:0::${HOME}:/bin/sh\n`,
    "etc/group": "root:x:0:\nsudo:x:27:\n",
    "etc/default/useradd": `HOME=${inside("users")}\n`,
    "home/node/node": "",
    "users/.keep": "",
  });
  chmodSync(HOME, 0o700);
  const namespace = [
    ...["bwrap", "--die-with-parent", "--cap-add", "ALL", "--ro-bind", "/", "/", "--dev", "/dev"],
    ...["--perms", "1777", "--tmpfs", "/var/tmp", "--tmpfs", "/run", "--tmpfs", "/var/log"],
    ...["--bind", machine.folder, machine.folder, "--bind", inside("etc"), "/etc"],
    ...["/etc/alternatives", "/etc/ld.so.cache"].flatMap((path) => ["--ro-bind-try", path, path]),
    ...["--ro-bind", process.execPath, inside("home/node/node")],
  ];
  const own = { PATH: `${HOME}/node:${HOME}/bin:${machine.env.PATH}`, TMPDIR: "/var/tmp" };
  return (line, { env, ...options } = {}) =>
    machine.run([...namespace, ...(Array.isArray(line) ? line : ["sh", "-ec", line])], {
      ...options,
      keepRoot: true,
      env: { ...own, ...env },
    });
}

/** Serves a bare repository as a session's git proxy does, to whoever has the login. Gives its URL. */
export async function gitProxy(machine, origin, login) {
  const base = "/git/owner/project";
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa(login)}`)
      return response.writeHead(401, { "www-authenticate": "Basic" }).end();
    const [path, query = ""] = request.url.slice(base.length).split("?");
    const env = {
      ...machine.env,
      GIT_PROJECT_ROOT: origin,
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: "session",
      REQUEST_METHOD: request.method,
      PATH_INFO: path,
      QUERY_STRING: query,
      CONTENT_TYPE: request.headers["content-type"],
    };
    const options = { env, extendEnv: false, input: await buffer(request), stripFinalNewline: false };
    const { stdout } = await execa("git", ["http-backend"], { ...options, encoding: "latin1" });
    const [, head, body] = /^(.*?)\r\n\r\n(.*)$/s.exec(stdout);
    response.writeHead(200, { "content-type": /^content-type: (.*)/im.exec(head)[1] }).end(body, "latin1");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}${base}`;
}
