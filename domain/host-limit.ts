import { parseWhen } from "./when.ts";

const NAMES_A_LIMIT = [
  /rate[ _-]?limit(?!ing|er)|usage[ _]limit|too many requests|(?:HTTP|status|code|error)\W{0,3}429\b|\(429\)/i,
  /(?:hit|reached) your (?:(?:session|daily|weekly|monthly|spend\w*|plan|\d+-hour|opus|sonnet) )?limit/i,
  /\b(?:session|daily|weekly|monthly|spend\w*|plan|\d+-hour) limit (?:reached|exceeded)/i,
  /(?<!disk )quota (?:\w+ )?(?:exceeded|exhausted|reached)|(?:exceeded|exhausted|out of) (?:your )?(?:\w+ )?quota/i,
  /(?:plan|resource)[ _]exhausted|out of (?:extra )?(?:usage|credits)|credit balance is too low/i,
];
const NAMES_A_RESET = /\b(?:resets?|try again|retry|until)(?:[ -](?:at|after|on))?:? +(.+?)\.?(?: *[(·∙]|\. |$)/im;
const ZONE = /\(([A-Z]\w+\/[\w/+-]+|UTC)\)/;
const DAY_OF_MONTH = /^([a-z]{3})[a-z]* (\d\d?)(?:st|nd|rd|th)?,?(?: (\d{4}),?)?(?: (?:at )?(.+))?$/i;
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const DAY_MS = 24 * 60 * 60_000;
const LATE_MS = 10 * 60_000;

/** For a host's own words of refusal: when its limit ends, or null if it does not say. Undefined for any other refusal. */
export function limitIn(words: string, now: Date): string | null | undefined {
  if (!NAMES_A_LIMIT.some((pattern) => pattern.test(words))) return undefined;
  const named = /\|(\d{10})\b/.exec(words)?.[1] ?? NAMES_A_RESET.exec(words)?.[1] ?? "";
  return retryTime(named, now, ZONE.exec(words)?.[1]);
}

/** For a value like HTTP's Retry-After: seconds, a duration or a time. Null for anything else. */
export function retryTime(value: string, now: Date, timeZone?: string): string | null {
  const text = value.trim();
  if (/^\d{1,10}(?:\.\d+)?$/.test(text))
    return new Date(Number(text) * 1000 + (Number(text) < 1e9 ? now.getTime() : 0)).toISOString();
  if (/ GMT$/.test(text) && Date.parse(text)) return new Date(text).toISOString();
  const aheadMs = /[ap]m$|^\d\d?:\d\d$/i.test(text) ? zoneAheadMs(timeZone, now) : 0;
  const there = new Date(now.getTime() + aheadMs);
  const at = parseWhen(withIsoDay(text, there), there)?.at;
  // "3pm", read just after three, does not mean tomorrow.
  const leftMs = (at?.getTime() ?? 0) - there.getTime();
  return at && !(leftMs > DAY_MS - LATE_MS && leftMs < DAY_MS) ? new Date(at.getTime() - aheadMs).toISOString() : null;
}

/** How far that zone's clocks are ahead of this computer's. */
function zoneAheadMs(timeZone: string | undefined, now: Date): number {
  const clockIn = (zone?: string): number => Date.parse(`${now.toLocaleString("sv", { timeZone: zone })}Z`);
  try {
    return clockIn(timeZone) - clockIn();
  } catch {
    // No such zone.
    return 0;
  }
}

/** "Dec 10th, 3pm" is the next such day. */
function withIsoDay(text: string, now: Date): string {
  const [, name = "", day = "", year, clock = ""] = DAY_OF_MONTH.exec(text) ?? [];
  const month = MONTHS.indexOf(name.toLowerCase());
  if (month < 0) return text;
  const inYear = year ?? now.getFullYear() + Number(month < now.getMonth());
  return `${inYear}-${String(month + 1).padStart(2, "0")}-${day.padStart(2, "0")} ${clock}`.trim();
}
