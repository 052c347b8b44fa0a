import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { PERSON, testMachine, writeFiles } from "../support/scratch.ts";

async function expectPass(machine, config, checks, env = {}) {
  const gates = Object.entries(checks).map(([name, run]) => ({ name, run }));
  const repository = machine.repository({ ".abcd/cloud.json": JSON.stringify({ version: 1, gates, ...config }) });
  const ran = await repository.abcd(["preflight"], { env });
  expect(ran.exitCode, ran.all).toBe(0);
}

const LIKE_A_SHELL = {
  commits: `cd "$(mktemp -d)" && git init -q && git commit -q --allow-empty -m A && git log -1 --format=%ae | grep ${PERSON.email}`,
  "no dot-folder": '! pwd -P | grep "/\\."',
  socket: `node -e 'const path = process.cwd() + "/test/fixtures/server.sock"; fs.mkdirSync("test/fixtures", { recursive: true }); const server = net.createServer().listen(path, () => { fs.statSync(path); server.close(); })'`,
  clean: 'test -z "$(git status --porcelain)" && git config own.setting 1',
};

test("with no sandbox, a gate runs at a short path with no dot-folder above it", async () => {
  await expectPass(testMachine(), { sandbox: "off" }, LIKE_A_SHELL);
});

describe.runIf(inject("hasBubblewrap"))("in the sandbox", () => {
  const needs = (...paths) => `#!/bin/sh\ncd "$(dirname "$(readlink -f "$0")")/.." && ls ${paths.join(" ")}\n`;

  /** Tools as their installers lay them out, with a login beside each. */
  function withToolchains() {
    const machine = testMachine();
    const { HOME, PATH } = machine.env;
    const shim = (target) => `#!/bin/sh\nexec ~/${target}\n`;
    const logins = [
      ".cargo/credentials.toml",
      ".npmrc",
      ".local/share/keyrings/login",
      ".config/gh/hosts.yml",
      ".sdkman/etc/config",
      "sdk/notes",
    ];
    writeFiles(HOME, {
      "sdk/go1.22/bin/unpacked": needs("pkg/tool", "src/fmt", "go.env"),
      ...Object.fromEntries(["pkg/tool", "src/fmt", "go.env", "VERSION"].map((path) => [`sdk/go1.22/${path}`, ""])),
      ".cargo/bin/rust": shim(".rustup/toolchains/stable/bin/rustc"),
      ".rustup/toolchains/stable/bin/rustc": needs("bin"),
      ".asdf/shims/by-asdf": shim(".asdf/installs/ruby/3.3/bin/ruby"),
      ".asdf/installs/ruby/3.3/bin/ruby": needs("bin"),
      ".local/share/mise/shims/by-mise": shim(".local/share/mise/installs/zig/1/bin/zig"),
      ".local/share/mise/installs/zig/1/bin/zig": needs("bin"),
      ".sdkman/candidates/java/21/bin/by-sdkman": needs("conf/security"),
      ".sdkman/candidates/java/21/conf/security": "",
      "apps/linter/bin/linked": needs("rules/all"),
      "apps/linter/rules/all": "",
      ...Object.fromEntries(logins.map((path) => [path, "_authToken=hunter2"])),
    });
    mkdirSync(join(HOME, ".local/bin"));
    symlinkSync("../../apps/linter/bin/linked", join(HOME, ".local/bin/linked"));
    symlinkSync("21", join(HOME, ".sdkman/candidates/java/current"));
    const folders = [
      "sdk/go1.22/bin",
      ".cargo/bin",
      ".asdf/shims",
      ".local/share/mise/shims",
      ".sdkman/candidates/java/current/bin",
      ".local/bin",
    ];
    const checks = {
      tools: "unpacked && rust && by-asdf && by-mise && by-sdkman && linked",
      logins: `! grep -s hunter2 ${logins.map((path) => `~/${path} '${join(HOME, path)}'`).join(" ")} | grep .`,
    };
    return { machine, checks, env: { PATH: [...folders.map((folder) => join(HOME, folder)), PATH].join(":") } };
  }

  test("a gate runs as in a shell, with whole toolchains and none of their logins", async () => {
    const { machine, checks, env } = withToolchains();
    await expectPass(machine, { sandbox: "required" }, { ...LIKE_A_SHELL, ...checks }, env);
  });

  test("with a list of hosts it does so too, and reaches no other", async () => {
    const ports = [];
    for (const text of ["listed", "other"]) {
      const server = createServer((_request, response) => response.end(text)).listen(0, "127.0.0.1");
      onTestFinished(() => void server.close());
      await once(server, "listening");
      ports.push(server.address().port);
    }
    const { machine, checks, env } = withToolchains();
    const network = {
      listed: `curl -fsS --noproxy '' http://127.0.0.1:${ports[0]} | grep listed`,
      other: `! curl -fsS --noproxy '' http://127.0.0.1:${ports[1]}`,
      direct: `! curl -fsS --noproxy '*' http://127.0.0.1:${ports[0]}`,
    };
    await expectPass(
      machine,
      { sandboxHosts: [`127.0.0.1:${ports[0]}`] },
      { ...LIKE_A_SHELL, ...checks, ...network },
      env,
    );
  });
});
