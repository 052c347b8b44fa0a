import { open } from "node:fs/promises";
import * as z from "zod";
import { limitIn } from "../../../domain/host-limit.ts";
import { sumKnown, totalOf, type Usage } from "../../../domain/usage.ts";
import { ifMissing, logTail } from "../../system/files.ts";
import { jsonIn } from "../json.ts";

// What the agent programs print with their JSON flags.

export interface AgentOutput {
  readonly usage: Usage | null;
  /** Its last words, or else the end of its log. */
  readonly detail: string;
  readonly retryAt: string | null | undefined;
}

const Count = z.number().nonnegative().optional().catch(undefined);

function counts<const Key extends string>(...keys: Key[]): z.ZodObject<Record<Key, typeof Count>> {
  return z.object(Object.fromEntries(keys.map((key) => [key, Count])) as Record<Key, typeof Count>);
}

/** A cost of zero is what a program prints after a crash, or for a model that it has no price for. */
function usageOf(usd: number | undefined, input: (number | undefined)[], output: (number | undefined)[]): Usage {
  return { usd: usd || null, inputTokens: sumKnown(input), outputTokens: sumKnown(output) };
}

const Claude = z
  .object({
    total_cost_usd: z.number().nonnegative(),
    modelUsage: z
      .record(z.string(), counts("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens", "outputTokens"))
      .catch({}),
    usage: counts("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens").catch({}),
  })
  .transform(({ total_cost_usd: usd, modelUsage, usage: { output_tokens: output, ...input } }) => {
    // `usage` leaves out the subagents.
    const models = Object.values(modelUsage);
    if (models.length === 0) return usageOf(usd, Object.values(input), [output]);
    return usageOf(
      usd,
      models.flatMap((model) => [model.inputTokens, model.cacheReadInputTokens, model.cacheCreationInputTokens]),
      models.map((model) => model.outputTokens),
    );
  });

const Gemini = z
  .object({
    stats: z.object({ models: z.record(z.string(), z.object({ tokens: counts("prompt", "candidates", "thoughts") })) }),
  })
  .transform(({ stats }) => {
    const models = Object.values(stats.models).map(({ tokens }) => tokens);
    return usageOf(
      undefined,
      models.map(({ prompt }) => prompt),
      models.flatMap(({ candidates, thoughts }) => [candidates, thoughts]),
    );
  });

const Codex = z
  .object({ type: z.literal("turn.completed"), usage: counts("input_tokens", "output_tokens") })
  .transform(({ usage }) => usageOf(undefined, [usage.input_tokens], [usage.output_tokens]));

const Opencode = z
  .object({
    type: z.literal("step_finish"),
    part: z.object({
      cost: Count,
      tokens: counts("input", "output", "reasoning").and(z.object({ cache: counts("read", "write").catch({}) })),
    }),
  })
  .transform(({ part: { cost, tokens } }) =>
    usageOf(cost, [tokens.input, tokens.cache.read, tokens.cache.write], [tokens.output, tokens.reasoning]),
  );

const Message = z.object({ message: z.string(), code: Count, statusCode: Count });
const LastWords = z.union([
  z
    .object({ result: z.string(), is_error: z.boolean().catch(false), api_error_status: Count })
    .transform(({ result, is_error, api_error_status: status }) => ({
      text: status ? `${result} (${status})` : result,
      isError: is_error,
    })),
  z
    .object({ error: z.union([Message, z.object({ data: Message }).transform(({ data }) => data)]) })
    .transform(({ error: { message, code, statusCode } }) => ({
      text: (code ?? statusCode) === 429 ? `${message} (429)` : message,
      isError: true,
    })),
  z.object({ type: z.literal("turn.completed") }).transform(() => ({ text: "", isError: false })),
]);

/** Without the JSON flags, an agent's own talk of rate limits must not pass for its program's refusal. */
const PLAIN_REFUSAL = /^(?:ERROR: )?(?:You.ve (?:hit|reached) your|Claude AI usage limit|API Error:).*$/;
const LONGEST_DETAIL = 4000;

export async function readAgentOutput(log: string): Promise<AgentOutput> {
  let whole: Usage | undefined;
  const steps: Usage[] = [];
  let last: z.infer<typeof LastWords> | undefined;
  for await (const value of jsonValuesIn(log)) {
    // Claude Code's figures carry over when a session is resumed, so the last one has them all.
    whole = Claude.safeParse(value).data ?? whole;
    steps.push(...[Gemini, Codex, Opencode].flatMap((format) => format.safeParse(value).data ?? []));
    last = LastWords.safeParse(value).data ?? last;
  }
  const tail = await logTail(log);
  const complaint = last ? last.isError && last.text : PLAIN_REFUSAL.exec(tail.split("\n").at(-1) ?? "")?.[0];
  return {
    usage: totalOf([...(whole ? [whole] : []), ...steps]).usage,
    detail: last?.text && last.text.length < LONGEST_DETAIL ? last.text : tail,
    retryAt: limitIn(complaint || "", new Date()),
  };
}

/** The log also has the program's other output. A value is one line, or is laid out from a `{` line to a `}` line. */
async function* jsonValuesIn(log: string): AsyncGenerator<unknown> {
  const file = await open(log).catch(ifMissing);
  let laidOut: string[] = [];
  for await (const line of file?.readLines() ?? []) {
    if (line === "{") laidOut = [line];
    else if (laidOut.length > 0 && /^\s/.test(line)) laidOut.push(line);
    else if (line.startsWith("}")) yield jsonIn(`${laidOut.splice(0).join("")}}`);
    else if (/^\[?\{/.test(line)) yield* [jsonIn(line)].flat();
  }
}
