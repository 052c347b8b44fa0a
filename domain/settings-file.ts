import JSON5 from "json5";
import type * as z from "zod";
import { firstMisread } from "./json-misreads.ts";
import { type Refusal, refusal } from "./refusal.ts";

/** A JSON file that a person types. Comments and trailing commas are read as meant, and nothing is read otherwise. */
export function parseTypedJson(text: string, file: string): unknown {
  const misread = firstMisread(text);
  try {
    const value: unknown = JSON5.parse(text);
    if (!misread) return value;
  } catch (error) {
    const { message, lineNumber } = error as SyntaxError & { lineNumber: number };
    const problem = message.replace(/^JSON5: (.*) at (\d+):(\d+)$/s, "line $2, column $3: $1");
    // Past a fault, strings cannot be told from the rest. But a backslash before it may be its cause.
    if (!misread || misread.line > lineNumber)
      throw refusal("bad-config", { file, problem: `it is not UTF-8 JSON (${problem})` });
  }
  throw refusal("bad-config", { file, problem: `line ${misread.line}: ${misread.problem}` });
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
