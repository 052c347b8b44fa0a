import { expect, test } from "vitest";
import { limitIn } from "../../domain/host-limit.ts";

const today = (hour, minute = 0) => new Date(2030, 0, 15, hour, minute).toISOString();

test.each([
  ["You've hit your limit · resets 2:10pm (Europe/Berlin)", today(14, 10)],
  ["You've hit your usage limit. Try again at 5:28 PM.", today(17, 28)],
  ["You've hit your usage limit. Upgrade, or try again in 2 hours 5 minutes.", today(14, 6)],
  ["You've hit your limit · resets 12pm", null],
  ["You've hit your limit · resets Apr 23 at 4pm", null],
  ["HTTP 429", null],
  ["No such environment. Try again at 5pm.", undefined],
])("%s", (words, expected) => {
  expect(limitIn(words, new Date(today(12, 1)))).toBe(expected);
});
