import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { codexConnector, codexVariables, installCodex, scriptedResponses } from "../support/codex.ts";
import { GATE, localAgent, MENDING_AGENT, project, send, waitFor } from "../support/hand-off.ts";
import { fileMachine } from "../support/scratch.ts";
import { fromBrief } from "../support/scripted-model.ts";

const machine = fileMachine();
const program = await installCodex();

test("the real Codex takes an item to passed, and its tokens reach the row with no price", async () => {
  const rest = `abcd() { node scripts/cloud/abcd.mjs "$@"; }\n${MENDING_AGENT}`;
  const model = await scriptedResponses([fromBrief("begin"), { run: rest }, { say: "Handed back." }]);
  const repository = await project(machine, { config: { connectors: codexConnector(program) } });
  await repository.abcd(["send", "iss-1"], { env: codexVariables(machine, model) });
  const { json, all } = await waitFor(repository);
  expect(json, all).toMatchObject({
    state: "passed",
    usage: { usd: null, inputTokens: 300, outputTokens: 30 },
    usageLeavesOut: 1,
  });
});

test("a gate that fails once costs no second session, and one that passes on its own leftovers is no flake", async () => {
  const marker = join(machine.folder, "failed-once");
  const flaky = (file) => ({
    name: "tests",
    run: `grep 5 total.txt || test -e '${file}' || { touch '${file}'; echo Unlucky.; false; }`,
  });
  const agent = `${MENDING_AGENT}\necho '{"total_cost_usd": 0.1}'`;
  const config = { sandbox: "off", maxAttempts: 2, gates: [flaky(marker)], connectors: localAgent(machine, agent) };
  const repository = await project(machine, { config });
  await send(repository);
  await waitFor(repository);
  const { state, attempts, notes, usage } = (await repository.abcd(["show", "iss-1", "--json"])).json;
  expect([state, attempts.length, usage.usd]).toEqual(["passed", 1, 0.1]);
  const [, first, second] = /is flaky\. The logs are (.*) and (.*)/.exec(notes.join("\n"));
  expect([readFileSync(first, "utf8").includes("Unlucky."), existsSync(second)]).toEqual([true, true]);
  expect((await repository.abcd(["stats", "--json"])).json.flakes).toEqual([{ gate: "tests", count: 1 }]);

  repository.publish({ ".abcd/cloud.json": JSON.stringify({ version: 1, ...config, gates: [flaky("leftover")] }) });
  expect((await repository.abcd(["collect", "iss-1", "--json"])).json.reason.code).toBe("gate-failed");
});

test("a script connector's status and cancel are given the session's id, and a row sums its attempts", async () => {
  const cancelled = join(machine.folder, "cancelled");
  const scripts = {
    status: `echo state=running; test -e '${cancelled}' || printf 'usd=0.5\\r\\n'`,
    cancel: `echo "$1" >>'${cancelled}'`,
  };
  const repository = await project(machine, { scripts, config: { gates: [GATE] } });
  const { session } = await send(repository);
  expect((await repository.abcd(["cancel", "iss-1"])).all).toContain("The session was stopped.");
  expect(readFileSync(cancelled, "utf8")).toBe(`${session.id}\n`);
  await repository.abcd(["retry", "iss-1"]);
  expect((await repository.abcd(["cancel", "iss-1"])).all).toContain("$0.50, leaving out 1 session");
});
