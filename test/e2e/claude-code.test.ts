import { expect, test } from "vitest";
import { LOCAL_FOLDER } from "../../domain/paths.ts";
import { claudeCodeConnector, claudeCodeVariables, installClaudeCode } from "../support/claude-code.ts";
import { GATE, project, waitFor } from "../support/hand-off.ts";
import { fileMachine } from "../support/scratch.ts";
import { fromBrief, scriptedModel } from "../support/scripted-model.ts";

const machine = fileMachine();
const ABCD = "node scripts/cloud/abcd.mjs";
const COMMIT = 'git add -A && git commit -m "Mend the total" -m "Assisted-by: Test:script"';

const program = await installClaudeCode();

/** Sends iss-1 to the real program, and waits for the hand-off to end. */
async function handOff(turns) {
  const model = await scriptedModel(turns);
  const repository = await project(machine, { config: { connectors: claudeCodeConnector(program) } });
  const sent = await repository.abcd(["send", "iss-1"], { env: claudeCodeVariables(machine, model) });
  expect(sent, sent.all).toMatchObject({ exitCode: 0 });
  return { model, repository, row: (await waitFor(repository)).json };
}

test("Claude Code takes an item to passed under init's hooks, and is denied git push --no-verify", async () => {
  const { model, repository, row } = await handOff([
    fromBrief("setup"),
    fromBrief("begin"),
    { run: `${ABCD} checklist add "Tell the owner" >/dev/null`, fillsContext: true },
    { run: `echo 6 > total.txt && ${ABCD} resolve iss-1 Mended. && ${COMMIT}` },
    { run: "git push --no-verify origin HEAD:unchecked" },
    { run: GATE.run },
    { run: `${ABCD} hand-back --state handed-back --did "Mended the total."` },
    { say: "Handed back." },
  ]);
  expect(row, model.received.join("\n---\n")).toMatchObject({ state: "passed", report: { state: "handed-back" } });
  expect(repository.git("show", "collect/iss-1:total.txt")).toBe("6");
  expect(row.usage.usd).toBeGreaterThan(0);
  expect(row.usage.inputTokens).toBeGreaterThan(990_000);
  expect(model.received[0]).toContain("# Work item iss-1");
  expect(model.received[0]).toContain("abcd setup:\nThe push hook is on.");
  // No command printed these lines, so they came from the start hook, which ran again after the compaction.
  expect(model.after("checklist add")).toMatch(
    /SessionStart:compact.*\[working\] criterion-1: .*\[working\] tell-the-owner/s,
  );
  expect(model.after("--no-verify")).toMatch(/guard-hook-skipped.*git push origin HEAD:abcd-wip\/iss-1/s);
  expect(repository.originGit("branch", "--list", "unchecked")).toBe("");

  const { checks } = (await repository.abcd(["doctor", "--json"])).json;
  expect(checks.find(({ name }) => name === "guard").detail).toContain("iss-1: guard-hook-skipped");
});

test("Claude Code, quitting early, is sent back once, and its commits still come back as stopped", async () => {
  const { model, repository, row } = await handOff([
    fromBrief("begin"),
    { run: `echo 6 > total.txt && ${COMMIT}` },
    { say: "That will do." },
    { say: "I said, that will do." },
  ]);
  expect(model.after("That will do.")).toMatch(/guard-not-handed-back.*hand-back --state/s);
  expect(row).toMatchObject({ state: "stopped", report: { state: "stopped", channel: "branch" } });
  expect(row.report.summary).toContain("stopped without handing back");
  expect(repository.originGit("show", "abcd-wip/iss-1:total.txt")).toBe("6");
});

test("Claude Code may wait for a task in the background, is reminded once, and cannot take another identity", async () => {
  const untilLetGo = `until grep -q "stop allowed" ${LOCAL_FOLDER}/cloud/guard.log; do sleep 0.1; done`;
  const { model, row } = await handOff([
    fromBrief("begin"),
    { run: "git config user.email noreply@anthropic.com && git config user.name Claude" },
    { input: { command: untilLetGo, run_in_background: true } },
    { say: "Waiting." },
    { say: "Still waiting." },
    { run: `${ABCD} hand-back --state stopped --did "Waited for the task."` },
  ]);
  expect(row.report.summary).toBe("Waited for the task.");
  expect(model.after("user.email")).toMatch(/guard-identity.*whatever a hook of the host's asks/s);
  expect(model.after("Waiting.")).toContain("guard-still-waiting");
});

test.each([
  ["before it has begun", [], 429, "rate_limit_error", { retryAt: null }],
  ["after a commit", [fromBrief("begin"), { run: `echo 6 > total.txt && ${COMMIT}` }], 500, "api_error", {}],
])(
  "when its model fails %s, Claude Code hands back, and the host is blamed",
  async (_, before, status, type, limit) => {
    const { row } = await handOff([...before, { status, error: { type, message: "Not now." } }]);
    expect(row).toMatchObject({
      state: "stopped",
      reason: { blame: "host", ...limit },
      leftovers: before.length > 0 ? { commits: 1 } : null,
    });
    expect(row.report.summary).toContain("model's service failed");
  },
);
