import { parseWhen } from "./when.ts";

const NAMES_A_LIMIT = /rate[ _-]?limit|usage[ _]limit|too many requests|(?:hit|reached) your [\w -]*limit|\b429\b/i;
const NAMES_A_RESET = /\b(?:resets?|try again|retry)(?: (?:at|after))?:? +(.+?)\.?(?: *[(·]|\. |$)/im;
const DAY_MS = 24 * 60 * 60_000;
const LATE_MS = 10 * 60_000;

/** For a host's own words of refusal: when its limit ends, or null if it does not say. Undefined for any other refusal. */
export function limitIn(words: string, now: Date): string | null | undefined {
  if (!NAMES_A_LIMIT.test(words)) return undefined;
  const epoch = /\|(\d{10})\b/.exec(words)?.[1];
  const at = epoch ? new Date(Number(epoch) * 1000) : parseWhen(NAMES_A_RESET.exec(words)?.[1] ?? "", now)?.at;
  // "3pm", read just after three, does not mean tomorrow.
  const leftMs = (at?.getTime() ?? 0) - now.getTime();
  return at && !(leftMs > DAY_MS - LATE_MS && leftMs < DAY_MS) ? at.toISOString() : null;
}

/** For a value like HTTP's Retry-After: seconds, or a time. Null for anything else. */
export function retryTime(value: string, now: Date): string | null {
  const ms = /^\d{1,9}(?:\.\d+)?$/.test(value) ? now.getTime() + Number(value) * 1000 : Date.parse(value);
  return Number.isFinite(ms) ? new Date(ms).toISOString() : null;
}
