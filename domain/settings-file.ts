import JSON5 from "json5";
import type * as z from "zod";
import { type Refusal, refusal } from "./refusal.ts";

/** A JSON file that a person types. Comments and trailing commas are read as meant. */
export function parseTypedJson(text: string, file: string): unknown {
  try {
    return JSON5.parse(text);
  } catch (error) {
    const problem = (error as Error).message.replace(/^JSON5: (.*) at (\d+):(\d+)$/s, "line $2, column $3: $1");
    throw refusal("bad-config", { file, problem: `it is not UTF-8 JSON (${problem})` });
  }
}

export function validate<Value>(schema: z.ZodType<Value>, value: unknown, file: string, at: string[] = []): Value {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw invalid(parsed.error.issues, file, at);
  return parsed.data;
}

function invalid(issues: readonly z.core.$ZodIssue[], file: string, at: string[]): Refusal {
  const problems = issues.map((issue) => {
    const where = [...at, ...issue.path].join(".");
    const message = issue.code === "invalid_key" ? issue.issues[0]?.message : issue.message;
    return where ? `${where}: ${message}` : message;
  });
  return refusal("bad-config", { file, problem: problems.join("; ") });
}
