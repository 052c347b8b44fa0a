import { Cron } from "croner";
import type { DrainSettings, ScheduleRequest } from "../hand-off/request.ts";
import type { Reason } from "../refusal.ts";
import { formatDuration, utcSeconds } from "../text.ts";
import { clockOf, WEEKDAYS } from "../when.ts";

/** A run that was missed starts late, once, if it is no later than this. */
export const CATCH_UP_MS = 12 * 60 * 60_000;
/** A team's server has a clock of its own. */
const CLOCK_SKEW_MS = 30_000;

export const SCHEDULE_FORMS =
  'days and a time ("daily 22:00", "weekdays 10pm", "mon,thu 07:30"), or a cron line in quotes ("0 22 * * 1-5")';

const CRON_PART = String.raw`(?:\*|(?:\d+|[a-z]{3})(?:-(?:\d+|[a-z]{3}))?)(?:/\d+)?`;
const CRON_FIELD = new RegExp(`^${CRON_PART}(?:,${CRON_PART})*$`);
const CRON_NAMES: Readonly<Record<string, string>> = {
  hourly: "0 * * * *",
  "@hourly": "0 * * * *",
  "@daily": "0 0 * * *",
  "@midnight": "0 0 * * *",
  "@weekly": "0 0 * * 0",
  "@monthly": "0 0 1 * *",
};
const CLOCK = /\b\d\d?(?:[:.]\d\d ?(?:[ap]m)?| ?[ap]m)\b/;

type Timing = Pick<ScheduleRequest, "cron" | "timeZone">;

/** The cron line for what a person typed. Undefined for what would be a guess, or never comes. */
export function parseSchedule(typed: string): string | undefined {
  const text = typed.trim().toLowerCase().replace(/\s+/g, " ");
  const fields = text.split(" ");
  const isCron = fields.length === 5 && fields.every((field) => CRON_FIELD.test(field));
  const cron = Object.hasOwn(CRON_NAMES, text) ? CRON_NAMES[text] : isCron ? text : cronFromWords(text);
  try {
    return cron && new Cron(cron).nextRun() ? cron : undefined;
  } catch {
    return undefined;
  }
}

function cronFromWords(typed: string): string | undefined {
  const text = typed.replace(/\bmidnight\b/, "00:00").replace(/\bnoon\b/, "12:00");
  const [hour, minute] = clockOf(CLOCK.exec(text)?.[0] ?? "")?.split(":") ?? [];
  const words = text
    .replace(CLOCK, " ")
    .replace(/ ?(?:[-–]|\bto\b) ?/g, "-")
    .split(/[ ,]+/)
    .filter((word) => !["", "every", "each", "on", "at", "and"].includes(word));
  const days = words.map(daysOf);
  if (!hour || days.includes(undefined)) return undefined;
  const all = [...new Set(days.flat())].sort();
  return `${Number(minute)} ${Number(hour)} * * ${all.length % WEEKDAYS.length === 0 ? "*" : all.join(",")}`;
}

/** Sunday is 0. */
function daysOf(word: string): number[] | undefined {
  const range = {
    daily: "sun-sat",
    nightly: "sun-sat",
    day: "sun-sat",
    everyday: "sun-sat",
    night: "sun-sat",
    weekday: "mon-fri",
    weeknight: "mon-fri",
    weekend: "sat-sun",
  }[word.replace(/s$/, "")];
  const ends = (typeof range === "string" ? range : word)
    .split("-")
    .map((name) => WEEKDAYS.findIndex((day) => name.length >= 3 && `${day}s`.startsWith(name)));
  const [first = -1, last = first] = ends;
  if (ends.length > 2 || ends.includes(-1)) return undefined;
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, step) => (first + step) % 7);
}

/** Cron takes a day that matches either of its two fields for days, and Temporal one that matches both. */
export function temporalCronLines(cron: string): string[] {
  const [minute, hour, day, month, weekday] = cron.split(" ");
  return day === "*" || weekday === "*"
    ? [cron]
    : [`${minute} ${hour} ${day} ${month} *`, `${minute} ${hour} * ${month} ${weekday}`];
}

/** The times after `from`. As for Temporal, a time that the clocks skip does not come. */
function* timesAfter({ cron, timeZone }: Timing, from: Date): Generator<Date> {
  const pattern = new Cron(cron, { timezone: timeZone });
  for (let time = pattern.nextRun(from); time; time = pattern.nextRun(time)) if (pattern.match(time)) yield time;
}

export function nextTimes(timing: Timing, now: Date): string[] {
  const times = timesAfter(timing, now);
  return Array.from({ length: 3 }, () => times.next().value).flatMap((time) => (time ? [utcSeconds(time)] : []));
}

/** The latest time that has come since the schedule was made, unless that is too long ago. */
export function dueTime(schedule: Timing & Pick<ScheduleRequest, "createdAt">, now: Date): Date | undefined {
  const from = Math.max(Date.parse(schedule.createdAt), now.getTime() - CATCH_UP_MS - CLOCK_SKEW_MS);
  let due: Date | undefined;
  for (const time of timesAfter(schedule, new Date(from))) {
    if (time.getTime() > now.getTime() + (due ? 1_000 : CLOCK_SKEW_MS)) break;
    due = time;
  }
  return due;
}

/** The public shape of a schedule. */
export interface ScheduleFacts extends Timing {
  readonly when: string;
  readonly next: readonly string[];
  readonly catchUp: string;
  readonly drain: DrainSettings;
  /** `service`: it also comes back after a restart. */
  readonly worker: "service" | "running" | "none";
  /** Why it will not run, or why its last run did not start. */
  readonly problem: Reason | null;
}

const WORKER: Readonly<Record<ScheduleFacts["worker"], string>> = {
  service: "A worker is running, and its service starts it again at each login.",
  running:
    "A worker is running, and stays for it. After a restart there is none until you run abcd, unless you run `abcd server install`.",
  none: "No worker is running, so nothing will start it.",
};

export function describeSchedule({ when, timeZone, next, catchUp, drain, worker, problem }: ScheduleFacts): string {
  const { connector, parallel, max, forMs, budget, stack } = drain;
  const flags = { connector, parallel, max, for: forMs && `"${formatDuration(forMs)}"`, budget, stack };
  const words = Object.entries(flags).flatMap(([flag, value]) =>
    value ? [value === true ? `--${flag}` : `--${flag} ${value}`] : [],
  );
  const local = (time: string): string =>
    new Date(time).toLocaleString("en-GB", { dateStyle: "full", timeStyle: "short", timeZone });
  return [
    `Scheduled for "${when}" (${timeZone}): drain ${words.join(" ")}`,
    ...next.map((time) => `  ${local(time)} (${time})`),
    `A run that is missed while this computer sleeps starts on waking, up to ${catchUp} late.`,
    WORKER[worker],
    ...(problem && worker !== "none" ? [`${problem.message} ${problem.fix}`] : []),
  ].join("\n");
}
