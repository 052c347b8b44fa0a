import { afterAll, expect, test, vi } from "vitest";
import { parseSince, parseWhen } from "../../domain/when.ts";

vi.stubEnv("TZ", "Europe/Berlin");
afterAll(() => vi.unstubAllEnvs());

// 22:00 on a Saturday there. The clocks go forward that night.
const NOW = new Date("2027-03-27T21:00:00Z");

test.each([
  ["8h", "2027-03-28T05:00", "8 hours from now"],
  [" in 8 Hours ", "2027-03-28T05:00", "8 hours from now"],
  ["1h30m", "2027-03-27T22:30", "1 hour 30 minutes from now"],
  ["90m", "2027-03-27T22:30", "1.5 hours from now"],
  ["36h", "2027-03-29T09:00", "36 hours from now"],
  ["+2d", "2027-03-29T21:00", "2 days from now"],
  ["07:30", "2027-03-28T05:30", "the next 07:30, local time"],
  ["7.30", "2027-03-28T05:30", "the next 07:30, local time"],
  ["23:15", "2027-03-27T22:15", "the next 23:15, local time"],
  ["22:00", "2027-03-28T20:00", "the next 22:00, local time"],
  ["7am", "2027-03-28T05:00", "the next 07:00, local time"],
  ["12am", "2027-03-27T23:00", "the next 00:00, local time"],
  ["11:30 PM", "2027-03-27T22:30", "the next 23:30, local time"],
  ["tomorrow at 23:00", "2027-03-28T21:00", "23:00 tomorrow, local time"],
  ["Mon 9am", "2027-03-29T07:00", "the next 09:00 on that weekday, local time"],
  ["saturday 9:00", "2027-04-03T07:00", "the next 09:00 on that weekday, local time"],
  ["2027-04-01", "2027-03-31T22:00", "00:00 on that day, local time"],
  ["2027-04-01 07:30", "2027-04-01T05:30", "07:30 on that day, local time"],
  ["2027-04-01T07:30:00", "2027-04-01T05:30", "07:30 on that day, local time"],
  ["2027-04-01T07:30:00Z", "2027-04-01T07:30", "a time with its own zone"],
  ["2027-04-01t07:30:00.000-05:00", "2027-04-01T12:30", "a time with its own zone"],
  ["2027-04-01 07:30:00 +0530", "2027-04-01T02:00", "a time with its own zone"],
  ["2027-04-01 07:30 UTC", "2027-04-01T07:30", "a time with its own zone"],
])("%s is %s UTC", (typed, utc, readAs) => {
  expect(parseWhen(typed, NOW)).toEqual({ at: new Date(`${utc}Z`), readAs });
});

test.each([
  "",
  "8",
  "0730",
  "-8h",
  "8h ago",
  "7h30",
  "25:00",
  "13pm",
  "01/02",
  "2027-02-30",
  "soon",
  "none",
  "07:30 EST",
])('"%s" would be a guess', (typed) => expect(parseWhen(typed, NOW)).toBeUndefined());

test("a time that has passed is the last of its kind", () => {
  const now = new Date(2030, 0, 16, 12);
  const forms = [
    "30d",
    "2 weeks ago",
    "yesterday",
    "today",
    "monday",
    "22:00",
    "9am",
    "2030-01-02",
    "2031-01-01",
    "tomorrow x",
    "7",
  ];
  const days = [[-14, 12], [2, 12], [15], [16], [14], [15, 22], [16, 9], [2]].map(
    (parts) => new Date(2030, 0, ...parts),
  );
  expect(forms.map((text) => parseSince(text, now))).toEqual([...days, undefined, undefined, undefined]);
});
