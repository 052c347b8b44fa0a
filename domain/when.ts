import ms, { type StringValue } from "ms";
import * as z from "zod";
import { DurationMs } from "./duration.ts";
import { formatDuration } from "./text.ts";

/** A time as a person typed it, with how it was understood. */
interface When {
  readonly at: Date;
  readonly readAs: string;
}

export const WHEN_FORMS =
  'a duration ("8h"), a time of day ("07:30", "tomorrow 7am") or a time ("2030-01-31T07:30:00Z")';

export const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];
const AMOUNT = /\d+(?:\.\d+)? ?[a-z]+/g;
const DAY_AND_CLOCK = /^(?:(\d{4}-\d\d-\d\d|[a-z]+)(?:t|,? (?:at )?|$))?(.*)$/;
const CLOCK = /^(\d\d?)(?:[:.](\d\d)(?::(\d\d))?)? ?([ap]m)?$/;

/** A time with no zone is on this computer's clock. Undefined for what would be a guess, such as `8` or `01/02`. */
export function parseWhen(typed: string, now: Date): When | undefined {
  const text = typed.trim().toLowerCase().replace(/\s+/g, " ");
  const zoned = asRfc3339(text);
  if (zoned) return { at: new Date(zoned), readAs: "a time with its own zone" };
  return fromNow(text, now) ?? localTime(text, now);
}

/** A time that has passed: a duration counts back from now, and a weekday or a time of day is the last one. */
export function parseSince(typed: string, now: Date): Date | undefined {
  const text = typed.trim().toLowerCase().replace(/ ago$/, "");
  const agoMs = /^[\d.]{1,5} ?[a-z]{1,12}$/.test(text) ? ms(text as StringValue) : undefined;
  if (agoMs) return new Date(now.getTime() - agoMs);
  const daysBack = /^yesterday/.test(text) ? 1 : /^(?:today|tomorrow|\d{4}-)/.test(text) ? 0 : /^\d/.test(text) ? 1 : 7;
  const from = new Date(new Date(now).setDate(now.getDate() - daysBack));
  const at = parseWhen(text.replace("yesterday", "today"), from);
  return at && at.at <= now && !at.readAs.endsWith("from now") ? at.at : undefined;
}

/** A time that names its zone, in RFC 3339's own spelling. */
export function asRfc3339(typed: string): string | undefined {
  const [, day, clock, seconds = ":00", zone = ""] =
    /^(\S{10})[T ](\d\d:\d\d)(:[\d.]+)? ?(Z|UTC|[+-]\d\d:?\d\d)$/.exec(typed.toUpperCase()) ?? [];
  const offset = zone.replace("UTC", "Z").replace(/(\d\d)(\d\d)$/, "$1:$2");
  return z.iso.datetime({ offset: true }).safeParse(`${day}T${clock}${seconds}${offset}`).data;
}

function fromNow(text: string, now: Date): When | undefined {
  const amounts = text.match(AMOUNT) ?? [];
  const parts = amounts.map((amount) => DurationMs.safeParse(amount).data ?? Number.NaN);
  const totalMs = parts.reduce((sum, part) => sum + part, 0);
  if (!totalMs || !/^(?:in|\+)? *$/.test(text.replace(AMOUNT, ""))) return undefined;
  return { at: new Date(now.getTime() + totalMs), readAs: `${parts.map(exactly).join(" ")} from now` };
}

function exactly(durationMs: number): string {
  const rounded = formatDuration(durationMs);
  if (DurationMs.safeParse(rounded).data === durationMs) return rounded;
  return durationMs < 3_600_000 ? `${durationMs / 1000} seconds` : `${+(durationMs / 3_600_000).toFixed(2)} hours`;
}

function localTime(text: string, now: Date): When | undefined {
  const [, day, typedClock = ""] = DAY_AND_CLOCK.exec(text) ?? [];
  const clock = day && typedClock === "" ? "00:00:00" : clockOf(typedClock);
  if (!clock) return undefined;
  const shown = clock.replace(/:00$/, "");
  if (day && /^\d/.test(day)) {
    const isDate = z.iso.date().safeParse(day).success;
    return isDate ? { at: new Date(`${day}T${clock}`), readAs: `${shown} on that day, local time` } : undefined;
  }
  // By the calendar, since a day on which the clocks change is not 24 hours long.
  const [hour, minute, second] = clock.split(":").map(Number);
  const week = Array.from(
    { length: 8 },
    (_, ahead) => new Date(now.getFullYear(), now.getMonth(), now.getDate() + ahead, hour, minute, second),
  );
  if (day === "today" || day === "tomorrow")
    return { at: week[day === "today" ? 0 : 1] ?? now, readAs: `${shown} ${day}, local time` };
  const weekday = WEEKDAYS.findIndex((name) => day && day.length >= 3 && name.startsWith(day));
  const at = week.find((time) => time > now && (!day || time.getDay() === weekday));
  return at && { at, readAs: `the next ${shown}${day ? " on that weekday" : ""}, local time` };
}

export function clockOf(text: string): string | undefined {
  const [, hours, minutes, seconds = "00", half] = CLOCK.exec(text) ?? [];
  if (!(minutes ?? half) || (half && !(Number(hours) >= 1 && Number(hours) <= 12))) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === "pm" ? 12 : 0) : Number(hours);
  return z.iso.time().safeParse(`${String(hour).padStart(2, "0")}:${minutes ?? "00"}:${seconds}`).data;
}
