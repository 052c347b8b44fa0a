import { expect, test } from "vitest";
import { dueTime, nextTimes, parseSchedule, temporalCronLines } from "../../../domain/drain/schedule.ts";

test.each([
  [
    "0 22 * * *",
    ["daily 22:00", " Daily  at 10 PM ", "every night at 22.00", "22:00", "10pm daily", "0\t22 * * *", "mon-sun 22:00"],
  ],
  ["0 22 * * 1,2,3,4,5", ["weekdays 22:00", "every weekday at 10pm", "Mon–Fri 22:00", "monday to friday, 22:00"]],
  ["30 7 * * 0,6", ["weekends 7:30am", "sat,sun 07:30", "Saturdays and Sundays at 7:30"]],
  ["0 0 * * 0,1,5,6", ["fri-mon midnight"]],
  ["0 22 * * mon-fri", ["0 22 * * MON-FRI"]],
  [
    undefined,
    [
      "",
      "daily",
      "daily 22",
      "daily 25:00",
      "daily 10:00 22:00",
      "someday 22:00",
      "constructor",
      "* * * *",
      "* * * * * *",
      "61 * * * *",
      "0 0 30 2 *",
      "0 0 L * *",
      "daily 22:00 UTC",
    ],
  ],
])("%s", (cron, forms) => {
  expect(forms.map(parseSchedule)).toEqual(forms.map(() => cron));
});

const berlin = (cron) => ({ cron, timeZone: "Europe/Berlin", createdAt: "2030-03-28T12:00:00Z" });

test("times follow the zone's clocks, and one that they skip does not come", () => {
  const now = new Date("2030-03-29T12:00:00Z");
  expect(nextTimes(berlin("0 22 * * *"), now)).toEqual([
    "2030-03-29T21:00:00Z",
    "2030-03-30T21:00:00Z",
    "2030-03-31T20:00:00Z",
  ]);
  expect(nextTimes(berlin("30 2 * * *"), now)).toEqual([
    "2030-03-30T01:30:00Z",
    "2030-04-01T00:30:00Z",
    "2030-04-02T00:30:00Z",
  ]);
});

test.each([
  ["0 22 * * *", "2030-03-28T20:00:00Z", undefined],
  ["0 22 * * *", "2030-03-28T21:00:00Z", "2030-03-28T21:00:00Z"],
  ["0 22 * * *", "2030-03-29T08:59:00Z", "2030-03-28T21:00:00Z"],
  ["0 22 * * *", "2030-03-29T09:01:00Z", undefined],
  ["0 12 * * *", "2030-03-28T12:01:00Z", undefined],
  ["0 * * * *", "2030-03-29T06:10:00Z", "2030-03-29T06:00:00Z"],
])("for %s at %s, the time that is due is %s", (cron, now, due) => {
  expect(dueTime(berlin(cron), new Date(now))).toEqual(due && new Date(due));
});

test("a line with both kinds of day means either", () => {
  expect(temporalCronLines("0 22 1 * 5")).toEqual(["0 22 1 * *", "0 22 * * 5"]);
});
