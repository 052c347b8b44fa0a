import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withCap } from "../../../../adapters/hosts/local/agents.ts";
import { readAgentOutput } from "../../../../adapters/hosts/local/output.ts";
import { inScratchFolder } from "../../../../adapters/system/files.ts";

const line = JSON.stringify;
const read = (...lines) =>
  inScratchFolder(async (folder) => {
    await writeFile(join(folder, "log"), lines.join("\r\n"));
    return readAgentOutput(join(folder, "log"));
  });

const model = { inputTokens: 1, cacheReadInputTokens: 2, cacheCreationInputTokens: 4, outputTokens: 8 };
const claude = { type: "result", total_cost_usd: 0.5, modelUsage: { big: model, small: model } };
const step = (cost) =>
  line({
    type: "step_finish",
    part: { cost, tokens: { input: 1, output: 8, reasoning: 16, cache: { read: 2, write: 4 } } },
  });
const tokens = { input: 1, prompt: 3, cached: 2, candidates: 8, thoughts: 16, total: 27 };

test.each([
  ["Claude Code", [line(claude)], [0.5, 14, 16]],
  ["Claude Code with --verbose", [line([{ type: "system" }, claude])], [0.5, 14, 16]],
  ["Claude Code, resumed", [line({ ...claude, total_cost_usd: 0.2 }), line(claude)], [0.5, 14, 16]],
  ["Claude Code after a crash", [line({ ...claude, total_cost_usd: 0 })], [null, 14, 16]],
  [
    "Codex",
    [line({ type: "turn.completed", usage: { input_tokens: 3, cached_input_tokens: 2, output_tokens: 8 } })],
    [null, 3, 8],
  ],
  ["Gemini", [line({ response: "}", stats: { models: { pro: { tokens } } } }, null, 2)], [null, 3, 24]],
  ["opencode", [step(0.1), step(0.2)], [0.3, 14, 48]],
])("the usage of %s is found among its other output", async (_, lines, [usd, inputTokens, outputTokens]) => {
  expect((await read("A warning {", "{", ...lines, '{"cut')).usage).toEqual({ usd, inputTokens, outputTokens });
});

test("plain text, or a figure that is no amount, is unknown", async () => {
  expect((await read("It cost $5.", line({ total_cost_usd: -1 }), line({ total_cost_usd: "5" }))).usage).toBeNull();
});

test.each([
  [line({ is_error: true, result: "Claude AI usage limit reached|1900000000" }), "2030-03-17T17:46:40.000Z"],
  [line({ is_error: true, result: "Slow down.", api_error_status: 429 }), null],
  [line({ type: "turn.failed", error: { message: "You've hit your usage limit. Try again later." } }), null],
  ["You've hit your limit · resets 2099-01-01T00:00:00Z", "2099-01-01T00:00:00.000Z"],
  [line({ is_error: false, result: "I added a rate limit." }), undefined],
  ["I added a rate limit.", undefined],
  [line({ is_error: true, result: "API Error: 500" }), undefined],
])("only the program's own refusal is a limit: %s", async (text, retryAt) => {
  expect((await read(text)).retryAt).toBe(retryAt);
});

test("a cap goes to the program that can keep it, unless the person's is lower", () => {
  expect(withCap(["/bin/claude", "-p"], 2)).toEqual(["/bin/claude", "-p", "--max-budget-usd", "2"]);
  for (const agent of [["codex"], ["claude", "--max-budget-usd=1"]]) expect(withCap(agent, 2)).toEqual(agent);
});
