import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GATE, project, pushByHand, send } from "../support/hand-off.ts";
import { cliPath, fileMachine, writeFiles } from "../support/scratch.ts";

// A hand-off shows its end state, then runs the person's `notify` command, and only then closes.
// These tests keep it in that gap with a command that does not end until they say so.
const machine = fileMachine();

function holdOpen(repository) {
  const go = `go-${++machine.count}`;
  const notify = `until [ -e '${join(machine.folder, go)}' ]; do sleep 0.1; done; touch told`;
  repository.write({ ".abcd/.work.local/settings.json": JSON.stringify({ notify }) });
  return () => writeFiles(machine.folder, { [go]: "" });
}

/** Runs a verb, and lets the hand-off close once the verb has said `words`. */
async function runInGap(repository, args, letClose, words = "Waiting for it to close") {
  const running = machine.run([process.execPath, cliPath, ...args, "--json"], { cwd: repository.root });
  let said = "";
  running.stderr.on("data", (chunk) => {
    said += chunk;
    if (said.includes(words)) letClose();
  });
  const result = await running.finally(letClose);
  expect(result.stderr).toContain(words);
  return { ...result, json: JSON.parse(result.stdout) };
}

async function endedButOpen(state) {
  const repository = await project(machine, { config: { collect: state === "handed-back" ? "manual" : "auto" } });
  const letClose = holdOpen(repository);
  const { attempt } = await send(repository);
  pushByHand(repository, (clone) => clone.work({ "total.txt": "7\n" }), {
    attempt,
    state: state === "stopped" ? state : "handed-back",
  });
  await repository.abcd(["notify", "iss-1"]);
  await expect.poll(async () => (await repository.abcd(["show", "iss-1", "--json"])).json.state).toBe(state);
  return { repository, letClose, attempt };
}

test.for([
  ["retry", "failed"],
  ["retry", "handed-back"],
  ["send", "stopped"],
])("%s starts a new attempt as soon as the last one shows as %s", async ([verb, state]) => {
  const { repository, letClose, attempt } = await endedButOpen(state);
  const again = await runInGap(repository, [verb, "iss-1"], letClose);
  expect(again, again.all).toMatchObject({ exitCode: 0, json: { state: "working" } });
  expect(again.json.attempt).not.toBe(attempt);
});

test("collect runs the gates again, and does not repeat the last result", async () => {
  const { repository, letClose } = await endedButOpen("failed");
  repository.publish({ ".abcd/cloud.json": JSON.stringify({ version: 1, gates: [{ ...GATE, run: "true" }] }) });
  expect((await runInGap(repository, ["collect", "iss-1"], letClose)).json.state).toBe("passed");
});

test("a send that is refused at the launch returns only once its hand-off has closed", async () => {
  const repository = await project(machine, {
    config: { connectors: { here: { kind: "local", agent: ["no-such-agent"] } } },
  });
  const letClose = holdOpen(repository);
  const refused = await runInGap(repository, ["send", "iss-1"], letClose, "iss-1: refused");
  expect(refused.json.reason.code).toBe("host-tool-missing");
  expect(existsSync(join(repository.root, "told"))).toBe(true);
});
