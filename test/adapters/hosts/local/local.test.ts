import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { local } from "../../../../adapters/hosts/local/local.ts";
import { inScope } from "../../../../adapters/system/scope.ts";
import { driven, install } from "../../../support/hosts.ts";
import { testMachine } from "../../../support/scratch.ts";

const CLAUDE = ["claude", "-p", "--permission-mode", "bypassPermissions", "--output-format", "json"];
const CODEX = ["codex", "exec", "--sandbox", "danger-full-access", "--json", "-"];

test.each([
  [["claude", "codex"], undefined, CLAUDE],
  [["codex"], undefined, CODEX],
  [["claude", "codex"], " codex ", CODEX],
  [["claude"], "claude -p", ["claude", "-p"]],
  [[], "my-agent 'two words'", ["sh", "-c", "my-agent 'two words'"]],
  [[], undefined, undefined],
])("with %j installed and --agent %j, init declares %j, and runs nothing", async (installed, typed, agent) => {
  const machine = testMachine();
  const ran = join(machine.folder, "ran");
  install(machine, Object.fromEntries(installed.map((name) => [name, `#!/bin/sh\n: > ${ran}\n`])));
  const offer = await inScope({ environment: { PATH: join(machine.folder, "bin") } }, () =>
    local.offer("", { agent: typed }),
  );
  expect(offer.settings?.agent).toEqual(agent);
  expect(agent ? offer.warning : offer.advice[0]).toContain(agent ? "with your rights" : "--agent");
  expect(existsSync(ran)).toBe(false);
});

test("the agent keeps the person's settings, and loses the marks of another agent's session", async () => {
  const host = await driven({
    here: { kind: "local", agent: ["sh", "-c", "env | grep -E '^(CLAUDE|CODEX)' | sort > ~/env"] },
  });
  const marks = { CLAUDECODE: "1", CLAUDE_CODE_CHILD_SESSION: "1", CLAUDE_CODE_REMOTE: "true", CODEX_THREAD_ID: "1" };
  Object.assign(host.machine.env, marks, { CLAUDE_CODE_USE_BEDROCK: "1", CODEX_HOME: "x" });
  const session = await host.send();
  await expect.poll(() => host.call("status", session)).toMatchObject({ state: "ended" });
  expect(host.seen("env")).toBe("CLAUDE_CODE_USE_BEDROCK=1\nCODEX_HOME=x\n");
});
