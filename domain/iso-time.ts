import { utcSeconds } from "./text.ts";

const NUMERIC =
  /^(\d{4}-\d\d-\d\d)(?:T| +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? *(?:Z|UTC|GMT)?(?:([+-]\d\d):?(\d\d)?)?(?: UTC)?$/i;
const IN_WORDS = /^(?=.*\b[a-z]{3} )(?=.* \d{4}\b)(?=.* \d\d:\d\d)(?=.* (?:UTC|GMT|[+-]\d{4})\b)[\w ,:+-]{1,50}$/i;

/** A time as `date`, git or a programming language prints it, in ISO 8601. With no zone it is UTC, as in YAML. Any other text is left as it is. */
export function isoTime(text: string): string {
  const [, day, hour = "", minute, second = "00", fraction, zoneHours, zoneMinutes = "00"] =
    NUMERIC.exec(text.trim()) ?? [];
  const zone = zoneHours ? `${zoneHours}:${zoneMinutes}` : "Z";
  if (day) return `${day}T${hour.padStart(2, "0")}:${minute}:${second}${fraction ? `.${fraction}` : ""}${zone}`;
  return IN_WORDS.test(text) && Date.parse(text) ? utcSeconds(new Date(text)) : text;
}
