import { rmSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import timers from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hosts } from "../../../adapters/hosts/registry.ts";
import { WIP_PREFIX } from "../../../domain/branches.ts";
import { Exit } from "../../../domain/exit.ts";
import { exitCodeOf, Refusal } from "../../../domain/refusal.ts";
import { HOSTED_KINDS } from "../../support/hosted-agents.ts";
import {
  ATTEMPT,
  actions,
  BRIEF,
  box,
  claudeBy,
  claudeByRoutine,
  driven,
  hosted,
  install,
  installBox,
  installClaude,
  WORKFLOW,
} from "../../support/hosts.ts";

const FOR_EVER = "exec tail -f /dev/null";
const overHttp = (answer) =>
  answer === "hang"
    ? () => new Promise(() => {})
    : answer === "lost"
      ? "hang up"
      : { status: answer, headers: { "retry-after": "120" }, body: { message: "No." } };

const byTool = (route) => ({
  kind: "claude",
  open: () => claudeBy(route),
  inSession: () => ({ CLAUDE_CODE_REMOTE: "true" }),
  takeAway: ({ machine }) => installClaude(machine, { account: { loggedIn: false } }),
  answer({ machine }, answer) {
    const fails = `echo "Unable to create cloud session: status code ${answer}"; exit 1`;
    installClaude(machine, { launch: { lost: "kill -9 $$", hang: FOR_EVER }[answer] ?? fails });
  },
});

const byService = (kind) => ({
  kind,
  open: () => hosted(kind),
  takeAway({ machine, service }) {
    machine.env[`${kind.toUpperCase()}_API_KEY`] = "";
    service.github.route("GET", /^\/agents\//, { status: 403, body: {} });
  },
  answer: ({ service }, answer) => Object.assign(service, { launchAnswer: overHttp(answer), isUnlisted: true }),
  list: ({ service }) => Object.assign(service, { isUnlisted: false }),
  end: ({ service }) => service.end(),
  canCancel: ["anthropic", "cursor"].includes(kind),
});

/**
 * `takeAway` removes something that a launch needs. `answer` has the host answer a launch with an HTTP status or what stands for it,
 * lose its answer, or hang. `list` then lets the session be found. `end` ends the session, with no report.
 */
const CONNECTORS = {
  local: {
    kind: "local",
    async open() {
      const host = await driven({ here: { kind: "local", agent: ["stand-in-agent"] } });
      install(host.machine, { "stand-in-agent": `#!/bin/sh\n{ cat; printf '\\0'; } >> ~/briefs\n${FOR_EVER}\n` });
      host.machine.beforeDisposal.push(() => host.call("cancel"));
      return host;
    },
    inSession: ({ repository }) => ({ ABCD_LOCAL_SESSION: repository.root }),
    takeAway: ({ machine }) => rmSync(join(machine.folder, "bin/stand-in-agent")),
    end: (_, { id }) => process.kill(Number(id.replace("local-", ""))),
    canCancel: true,
  },
  script: {
    kind: "script",
    open: box,
    inSession: () => ({ BOX_SESSION: "1" }),
    takeAway: ({ machine }) => installBox(machine, { whoami: "false" }),
    isCheckedOnlyAtLaunch: true,
    answer({ repository }, answer) {
      const ending = { 401: "exit 4", 429: "echo retry_after=120; exit 7", hang: FOR_EVER }[answer] ?? "exit 1";
      repository.publish({
        "scripts/cloud/connectors/box/launch": `#!/bin/sh\n{ cat "$3"; printf '\\0'; } >> ~/briefs\n${ending}\n`,
      });
    },
  },
  "claude, self-hosted": byTool("self-hosted"),
  "claude, cloud": byTool("cloud"),
  "claude, routine": {
    ...byTool(),
    open: claudeByRoutine,
    takeAway: ({ machine }) => delete machine.env.ROUTINE_TOKEN,
    answer: ({ routine }, answer) => Object.assign(routine, { answer: overHttp(answer) }),
  },
  "github-actions": {
    kind: "github-actions",
    open: actions,
    inSession: () => ({ GITHUB_ACTIONS: "true", ABCD_ACTIONS_SESSION: "abcd-actions" }),
    takeAway: ({ github }) => github.route("GET", WORKFLOW, { status: 404, body: {} }),
    answer({ github }, answer) {
      github.route("POST", `${WORKFLOW}/dispatches`, overHttp(answer));
      github.route("GET", `${WORKFLOW}/runs`, { status: 403, body: {} });
    },
    list: ({ github, run }) =>
      github.route("GET", `${WORKFLOW}/runs`, {
        body: { workflow_runs: [{ ...run, display_title: `abcd iss-1 ${ATTEMPT}` }] },
      }),
    end: ({ run }) => Object.assign(run, { status: "completed" }),
    canCancel: true,
  },
  ...Object.fromEntries(HOSTED_KINDS.map((kind) => [kind, byService(kind)])),
};

/** Notes each long timer that is set from now on. Gives a way to have them all run out. */
function longTimers() {
  const ends = [];
  const [realTimeout, realDelay, isLong] = [setTimeout, timers.setTimeout, (ms) => ms >= 30_000];
  const spies = [
    vi.spyOn(globalThis, "setTimeout").mockImplementation((run, ms, ...rest) => {
      const timer = realTimeout(run, ms, ...rest);
      if (isLong(ms)) ends.push(() => timer._destroyed || run());
      return timer;
    }),
    vi
      .spyOn(timers, "setTimeout")
      .mockImplementation((ms, ...rest) =>
        Promise.race([realDelay(ms, ...rest), ...(isLong(ms) ? [new Promise((end) => ends.push(end))] : [])]),
      ),
    vi.spyOn(AbortSignal, "timeout").mockImplementation(() => {
      const controller = new AbortController();
      ends.push(() => controller.abort(new DOMException("Timed out", "TimeoutError")));
      return controller.signal;
    }),
  ];
  syncBuiltinESMExports();
  onTestFinished(() => {
    for (const spy of spies) spy.mockRestore();
    syncBuiltinESMExports();
  });
  return () => ends.splice(0).map((end) => end());
}

test("every built-in kind is in this suite", () => {
  expect(Object.values(CONNECTORS).map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(hosts.map(({ kind }) => kind)),
  );
});

describe.each(Object.entries(CONNECTORS))("%s", (_, connector) => {
  test("knows its own sessions and no other place, and refuses when something that it needs is missing", async () => {
    const host = await connector.open();
    const isRemote = async (variables) =>
      (await host.within(() => host.driver.isRemote?.(host.repository.root), variables)) === true;
    expect(host.wipPrefix).toMatch(WIP_PREFIX);
    expect(await isRemote(connector.inSession?.(host))).toBe("inSession" in connector);
    expect(await isRemote({ CI: "true", GITHUB_ACTIONS: "true", CLAUDECODE: "1" })).toBe(false);
    for (const other of Object.values(CONNECTORS).filter(({ kind }) => kind !== connector.kind))
      expect(await isRemote(other.inSession?.(host))).toBe(false);

    connector.takeAway(host);
    await expect(connector.isCheckedOnlyAtLaunch ? host.send() : host.call("prepare")).rejects.toBeInstanceOf(Refusal);
    expect(host.briefs()).toEqual([]);
    if (!connector.isCheckedOnlyAtLaunch)
      expect(await host.ask("diagnose")).toContainEqual(
        expect.objectContaining({ status: "fail", fix: expect.any(String) }),
      );
  });

  test("starts one session, only at launch, with the brief as it was written, and can cancel it", async () => {
    const host = await connector.open();
    const rows = await host.ask("diagnose");
    expect(rows[0].status).toBe("ok");
    expect(rows.map(({ status }) => status)).not.toContain("fail");
    await host.call("prepare");
    await host.call("prepare");
    expect(host.briefs()).toEqual([]);

    const session = await host.launch();
    // Managed Agents names no page for a session.
    const link = connector.kind === "anthropic" ? null : expect.stringMatching(/^(https|file):/);
    expect(session).toEqual({ id: expect.stringMatching(/^\S+$/), link });
    await expect.poll(host.briefs).toEqual([BRIEF]);

    expect("cancel" in host.driver).toBe(connector.canCancel === true);
    if (!connector.canCancel) return;
    await host.call("cancel", session);
    expect(await host.call("status", session)).toMatchObject({ state: "ended" });
    await host.call("cancel", session);
  });

  test("tells a session that has ended with no report from one that works, or has no status at all", async () => {
    const host = await connector.open();
    expect("status" in host.driver).toBe("end" in connector);
    if (!connector.end) return;
    const session = await host.send();
    expect(await host.call("status", session)).toMatchObject({ state: "running" });
    connector.end(host, session);
    await expect.poll(() => host.call("status", session)).toMatchObject({ state: "ended" });
  });

  // A program on this computer is started, or is not: there is no answer to lose.
  if (!connector.answer) return;

  test("refuses only after a 401 or a 429, and never asks twice, whatever the answer", async () => {
    const host = await connector.open();
    const runOut = longTimers();
    const send = async (answer) => {
      const before = host.briefs().length;
      connector.answer(host, answer);
      const sending = host.send().catch((error) => error);
      await expect.poll(() => host.briefs().length).toBe(before + 1);
      if (answer === "hang") runOut();
      // A script may have started before the timer that watches it is set.
      const again = answer === "hang" ? setInterval(runOut, 10_000) : undefined;
      const result = await sending.finally(() => clearInterval(again));
      expect(host.briefs(), String(answer)).toHaveLength(before + 1);
      return result;
    };
    expect(exitCodeOf((await send(401)).reason)).toBe(Exit.login);
    for (const answer of [503, "lost", "hang"]) expect(await send(answer), String(answer)).toBeUndefined();
    connector.list?.(host);
    expect("find" in host.driver && (await host.call("find"))).toEqual(
      "list" in connector && expect.objectContaining({ id: expect.any(String) }),
    );
    expect((await send(429)).reason).toHaveProperty("retryAt");
  });
});
