import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { claude } from "../../../../adapters/hosts/claude/claude.ts";
import { readRoute } from "../../../../adapters/hosts/claude/route.ts";
import { SAVED_PROMPT } from "../../../../adapters/hosts/claude/routine.ts";
import { inScope } from "../../../../adapters/system/scope.ts";
import { refused } from "../../../support/forge.ts";
import { isAlive } from "../../../support/hand-off.ts";
import {
  CREATED,
  claudeBy,
  claudeByRoutine,
  installClaude,
  personal,
  SIGNED_IN,
  TOKEN,
} from "../../../support/hosts.ts";
import { Repository, testMachine } from "../../../support/scratch.ts";
import { projectRoot } from "../../../support/tools.ts";

const ROUTINE = { routine: "trig_1", token: { variable: "KEY" } };

test.each([
  [{}, "ccpool_1", "self-hosted"],
  [ROUTINE, "", "routine"],
  [ROUTINE, "env_1", "routine"],
  [{ ...ROUTINE, route: "cloud" }, "ccpool_1", "cloud"],
  [{}, "", "host-route-unknown"],
  [{}, "env_1", "host-route-unknown"],
  [ROUTINE, "ccpool_1", "host-route-unknown"],
  [{ ...ROUTINE, route: "self-hosted" }, "", "host-environment-unknown"],
  [{ route: "self-hosted" }, "env_1", "host-environment-wrong-kind"],
  [{ route: "routine" }, "ccpool_1", "bad-config"],
  [{ rout: "cloud" }, "", "bad-config"],
  [{ ...ROUTINE, baseUrl: "http://host.example" }, "", "bad-config"],
  [{ ...ROUTINE, token: TOKEN }, "", "bad-config"],
  [{ ...ROUTINE, token: { variable: TOKEN } }, "", "bad-config"],
])("the settings %j and the environment %j give %s", async (keys, environment, expected) => {
  const machine = testMachine();
  personal(new Repository(machine, machine.folder), keys, environment);
  const result = await readRoute("claude", machine.folder).catch((error) => error);
  expect(result.reason?.code ?? result.name).toBe(expected);
  expect(JSON.stringify(result)).not.toContain(TOKEN);
});

test.each([
  [{ ...SIGNED_IN, subscriptionType: "team" }, "self-hosted", true],
  [SIGNED_IN, "routine", true],
  [{ ...SIGNED_IN, authMethod: "api_key" }, "routine", false],
])("for the account %j, init recommends %s, and prints the saved prompt", async (account, route, isReady) => {
  const machine = testMachine();
  installClaude(machine, { account });
  const offer = await inScope({ environment: machine.env }, () => claude.offer(machine.folder, {}));
  expect(offer).toMatchObject({ settings: {}, isReady });
  expect(offer.advice[0]).toMatch(new RegExp(`^Recommended.* is the ${route} route`));
  expect(offer.advice.join("\n")).toContain(SAVED_PROMPT);
});

test("the manual prints the same saved prompt", () => {
  expect(readFileSync(join(projectRoot, "docs/hosts/claude.md"), "utf8")).toContain(SAVED_PROMPT);
});

describe("through the tool", () => {
  test.each([
    [{ version: "2.1.223" }, "host-tool-missing"],
    [{ account: { ...SIGNED_IN, authMethod: "oauth_token" } }, "host-login-missing"],
    [{ account: { ...SIGNED_IN, apiProvider: "bedrock" } }, "host-login-missing"],
    [{ account: { ...SIGNED_IN, loginExpiresAt: "2020-01-01T00:00:00Z" } }, "host-login-expired"],
  ])("%j is refused before the launch, as %s", async (standIn, code) => {
    await expect((await claudeBy("self-hosted", standIn)).call("prepare")).rejects.toMatchObject(refused(code));
  });

  test.each(["self-hosted", "cloud"])("%s shows the tool only origin's default branch", async (route) => {
    const look = "{ git branch --format='%(refname:short)'; git status --short; git log --all --format=%s; } > ~/found";
    const host = await claudeBy(route, { launch: `${look}; ${CREATED[route]}` });
    host.repository.git("switch", "-c", "private");
    host.repository.commit({ "private.txt": "x" }, "Private");
    expect(await host.send()).toEqual({ id: "session_01A", link: "https://claude.ai/code/session_01A" });
    expect(host.seen("found")).toBe("trunk\nChange files\n");
    expect(await host.ask("notes")).toEqual(
      route === "cloud" ? [expect.stringContaining("host picks the environment")] : [],
    );
    expect(host.seen("arguments")).toBe(
      route === "cloud" ? "" : "-p --environment ccpool_1 --ref trunk --output-format json\n",
    );
  });

  test.each(["self-hosted", "cloud"])(
    "%s passes on the tool's words, whether or not they are a refusal",
    async (route) => {
      const host = await claudeBy(route, { launch: "echo Login expired >&2; exit 1" });
      await expect(host.send()).rejects.toMatchObject(
        refused("host-login-expired", { detail: expect.stringContaining("Login expired") }),
      );
      installClaude(host.machine, { launch: "echo Something new; exit 1" });
      expect(await host.launch()).toBeUndefined();
      expect(host.journal()).toContain("Something new");
    },
  );

  test("the cloud route passes --ref, so that a repository without the App is refused, unless the tool lacks the flag", async () => {
    const lacksApp = "Error: --ref trunk cannot be honored: the GitHub App is not set up for this\nrepository";
    const host = await claudeBy("cloud", {
      launch: `if [ "$5 $6" = "--ref trunk" ]; then echo '${lacksApp}'; exit 1; fi; ${CREATED.cloud}`,
    });
    await expect(host.send()).rejects.toMatchObject({
      reason: { code: "host-lacks-repository", fix: expect.stringContaining("Claude GitHub App") },
    });
    installClaude(host.machine, {
      launch: `if [ "$5" ]; then echo "error: unknown option '$5'"; exit 1; fi; ${CREATED.cloud}`,
    });
    expect([(await host.launch()).id, host.journal()]).toEqual([
      "session_01A",
      expect.stringContaining("takes no --ref"),
    ]);
  });

  test("a dialog gets no key, not even an end of input, and the person gets the command", async () => {
    const launch = "echo $$ > ~/pid; pwd > ~/folder; echo 'Trust this folder?'; read -r _; echo yes > ~/answered";
    const host = await claudeBy("cloud", { launch });
    const { reason } = await host.send().catch((error) => error);
    expect(reason).toMatchObject({
      code: "host-needs-consent",
      fix: expect.stringContaining(`\`cd ${host.seen("folder").trim()} && claude\``),
    });
    expect(host.seen("answered")).toBe("");
    await expect.poll(() => isAlive(Number(host.seen("pid")))).toBe(false);
  });

  test("a tool that stays attached has still launched", async () => {
    const host = await claudeBy("cloud", { launch: `${CREATED.cloud}; read -r _` });
    expect(await host.send()).toMatchObject({ id: "session_01A" });
  });

  test("a brief that no argument can carry is refused", async () => {
    await expect((await claudeBy("cloud")).send("é".repeat(70_000))).rejects.toMatchObject(refused("brief-too-long"));
  });
});

describe("through a routine", () => {
  test("fires it as the host documents, up to the longest brief", async () => {
    const host = await claudeByRoutine();
    await host.send("x".repeat(65_536));
    await expect(host.send("x".repeat(65_537))).rejects.toMatchObject(refused("brief-too-long"));
    expect(host.routine.requests).toMatchObject([
      {
        url: "/v1/claude_code/routines/trig_1/fire",
        headers: {
          authorization: `Bearer ${TOKEN}`,
          "anthropic-version": "2023-06-01",
          "anthropic-beta": "experimental-cc-routine-2026-04-01",
        },
      },
    ]);
  });

  test.each([
    [400, "host-refused"],
    [401, "host-token-refused"],
    [403, "host-refused"],
    [404, "host-refused"],
    [429, "host-rate-limited"],
    [200, undefined],
    [307, undefined],
    [408, undefined],
    [500, undefined],
    [503, undefined],
  ])("HTTP %i with no session gives %s, after one request, and never shows the token", async (status, code) => {
    const host = await claudeByRoutine();
    const headers = { location: "/elsewhere", "retry-after": "120" };
    host.routine.answer = { status, headers, body: { type: "error", error: { message: `Not with ${TOKEN}.` } } };
    const result = await host.send().catch((error) => error);
    expect(result?.reason.code).toBe(code);
    expect(result?.detail ?? host.journal()).toContain(`HTTP ${status} Not with <token>.`);
    expect(host.routine.requests).toHaveLength(1);
    if (status === 429) expect(result.reason.fix).toBe("Send again in 2 minutes.");
  });

  test("a connection that was never made is a refusal", async () => {
    const host = await claudeByRoutine();
    await host.routine.close();
    await expect(host.send()).rejects.toMatchObject(refused("host-unreachable"));
  });

  test("the request goes through HTTPS_PROXY, with or without its scheme, and one that the proxy refuses started nothing", async () => {
    const host = await claudeByRoutine();
    const asked = [];
    const proxy = createServer().listen(0, "127.0.0.1");
    proxy.on("connect", ({ url }, socket) => asked.push(url) && socket.end("HTTP/1.1 407 No\r\n\r\n"));
    onTestFinished(() => proxy.close());
    await once(proxy, "listening");
    const address = `127.0.0.1:${proxy.address().port}`;
    const target = new URL(host.routine.keys.baseUrl).host;
    personal(host.repository, { ...host.routine.keys, baseUrl: `https://${target}` });
    for (const HTTPS_PROXY of [`http://${address}`, address]) {
      Object.assign(host.machine.env, { HTTPS_PROXY });
      const detail = `${target}: the proxy in HTTPS_PROXY answered 407`;
      await expect(host.send()).rejects.toMatchObject({ ...refused("host-unreachable"), detail });
    }
    host.machine.env.NO_PROXY = "127.0.0.1";
    await host.send().catch(() => {});
    expect(asked).toEqual([target, target]);
  });
});
