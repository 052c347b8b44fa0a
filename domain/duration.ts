import type { StringValue } from "ms";
import ms from "ms";
import * as z from "zod";
import { refusal } from "./refusal.ts";

// Node's timers overflow a little above this.
const LONGEST_MS = 24 * 24 * 60 * 60 * 1000;
const ADVICE = 'expected a duration with one unit, such as "90s", "30m" or "24h", of at most 24 days';

/** A duration as people write it, in milliseconds. A bare number is refused, since its unit would be a guess. */
export const DurationMs = z
  .string(ADVICE)
  .trim()
  .regex(/\d ?[a-z]+$/i, ADVICE)
  .transform((text) => ms(text as StringValue))
  .pipe(z.number(ADVICE).min(1, ADVICE).max(LONGEST_MS, ADVICE));

/** A flag's duration, in milliseconds. */
export function parseDuration(text: string, verb: string): number {
  const parsed = DurationMs.safeParse(text);
  if (!parsed.success) throw refusal("usage", { verb, problem: `"${text}": ${parsed.error.issues[0]?.message}.` });
  return parsed.data;
}
