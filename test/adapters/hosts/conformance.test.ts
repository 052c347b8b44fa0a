import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hosts } from "../../../adapters/hosts/registry.ts";
import { WIP_PREFIX } from "../../../domain/branches.ts";
import { Refusal } from "../../../domain/refusal.ts";
import {
  actions,
  BRIEF,
  box,
  claudeBy,
  claudeByRoutine,
  driven,
  install,
  installBox,
  installClaude,
  WORKFLOW,
} from "../../support/hosts.ts";

const byTool = (route) => ({
  kind: "claude",
  open: () => claudeBy(route),
  inSession: () => ({ CLAUDE_CODE_REMOTE: "true" }),
  takeAway: ({ machine }) => installClaude(machine, { account: { loggedIn: false } }),
  loseAnswer: ({ machine }) => installClaude(machine, { launch: "kill -9 $$" }),
});

/** `takeAway` removes something that a launch needs. `loseAnswer` lets the host take the launch and name no session. */
const CONNECTORS = {
  local: {
    kind: "local",
    async open() {
      const host = await driven({ here: { kind: "local", agent: ["stand-in-agent"] } });
      install(host.machine, {
        "stand-in-agent": "#!/bin/sh\n{ cat; printf '\\0'; } >> ~/briefs\nexec tail -f /dev/null\n",
      });
      host.machine.beforeDisposal.push(() => host.call("cancel"));
      return host;
    },
    inSession: ({ repository }) => ({ ABCD_LOCAL_SESSION: repository.root }),
    takeAway: ({ machine }) => rmSync(join(machine.folder, "bin/stand-in-agent")),
    canCancel: true,
  },
  script: {
    kind: "script",
    open: box,
    inSession: () => ({ BOX_SESSION: "1" }),
    takeAway: ({ machine }) => installBox(machine, { whoami: "false" }),
    isCheckedOnlyAtLaunch: true,
    loseAnswer: ({ machine }) => installBox(machine, { start: "exit 1" }),
  },
  "claude, self-hosted": byTool("self-hosted"),
  "claude, cloud": byTool("cloud"),
  "claude, routine": {
    ...byTool(),
    open: claudeByRoutine,
    takeAway: ({ machine }) => delete machine.env.ROUTINE_TOKEN,
    loseAnswer: ({ routine }) => Object.assign(routine, { answer: "hang up" }),
  },
  "github-actions": {
    kind: "github-actions",
    open: actions,
    inSession: () => ({ GITHUB_ACTIONS: "true", ABCD_ACTIONS_SESSION: "abcd-actions" }),
    takeAway: ({ github }) => github.route("GET", WORKFLOW, { status: 404, body: {} }),
    loseAnswer({ github }) {
      github.route("POST", `${WORKFLOW}/dispatches`, "hang up");
      github.route("GET", `${WORKFLOW}/runs`, { status: 403, body: {} });
    },
    canCancel: true,
  },
};

test("every built-in kind is in this suite", () => {
  expect(Object.values(CONNECTORS).map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(hosts.map(({ kind }) => kind)),
  );
});

describe.each(Object.entries(CONNECTORS))("%s", (_, connector) => {
  test("knows its own sessions, and no other place", async () => {
    const host = await connector.open();
    const isRemote = (variables) => host.within(() => host.driver.isRemote(host.repository.root), variables);
    expect(host.wipPrefix).toMatch(WIP_PREFIX);
    expect(await isRemote(connector.inSession(host))).toBe(true);
    expect(await isRemote({ CI: "true", GITHUB_ACTIONS: "true", CLAUDECODE: "1" })).toBe(false);
    for (const other of Object.values(CONNECTORS).filter(({ kind }) => kind !== connector.kind))
      expect(await isRemote(other.inSession(host))).toBe(false);
  });

  test("starts one session, only at launch, with the brief as it was written", async () => {
    const host = await connector.open();
    const rows = await host.ask("diagnose");
    expect(rows[0].status).toBe("ok");
    expect(rows.map(({ status }) => status)).not.toContain("fail");
    await host.call("prepare");
    await host.call("prepare");
    expect(host.briefs()).toEqual([]);

    const session = await host.launch();
    expect(session).toEqual({ id: expect.stringMatching(/^\S+$/), link: expect.stringMatching(/^(https|file):/) });
    await expect.poll(host.briefs).toEqual([BRIEF]);

    expect("cancel" in host.driver).toBe(connector.canCancel === true);
    if (!connector.canCancel) return;
    expect(await host.call("status", session)).toEqual({ state: "running" });
    await host.call("cancel", session);
    expect(await host.call("status", session)).toMatchObject({ state: "ended" });
    await host.call("cancel", session);
  });

  test("refuses, and starts nothing, when something that it needs is missing", async () => {
    const host = await connector.open();
    connector.takeAway(host);
    await expect(connector.isCheckedOnlyAtLaunch ? host.send() : host.call("prepare")).rejects.toBeInstanceOf(Refusal);
    expect(host.briefs()).toEqual([]);
    if (!connector.isCheckedOnlyAtLaunch)
      expect(await host.ask("diagnose")).toContainEqual(
        expect.objectContaining({ status: "fail", fix: expect.any(String) }),
      );
  });

  if (connector.loseAnswer) {
    test("neither refuses nor asks again when the answer is lost", async () => {
      const host = await connector.open();
      connector.loseAnswer(host);
      expect(await host.send()).toBeUndefined();
      expect(host.briefs()).toEqual([BRIEF]);
    });
  }
});
