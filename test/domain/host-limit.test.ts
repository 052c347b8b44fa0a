import { expect, test } from "vitest";
import { limitIn, retryTime } from "../../domain/host-limit.ts";

const today = (hour, minute = 0) => new Date(2030, 0, 15, hour, minute).toISOString();

test.each([
  ["You've hit your limit · resets 2:10pm ", today(14, 10)],
  ["You've hit your usage limit. Try again at 5:28 PM.", today(17, 28)],
  ["You've hit your usage limit. Upgrade, or try again in 2 hours 5 minutes.", today(14, 6)],
  ["You've hit your limit · resets 12pm", null],
  ["You've hit your limit · resets Apr 23 at 4pm", new Date(2030, 3, 23, 16).toISOString()],
  ["Weekly limit reached ∙ resets Jan 17th, 2030 3:00 PM (Asia/Tokyo)", "2030-01-17T06:00:00.000Z"],
  ["Too many requests. Retry-After: 3600", today(13, 1)],
  ["Quota exceeded until 2030-01-16T00:00:00Z", "2030-01-16T00:00:00.000Z"],
  ["You're out of extra usage · resets 3pm", today(15)],
  ["You have exhausted your daily quota.", null],
  ["refused iss-429: brief rejected", undefined],
  ["cannot start 'Add rate limiting to the API'", undefined],
  ["You have reached your prompt size limit", undefined],
  ["Disk quota exceeded", undefined],
  ["HTTP 429", null],
  ["No such environment. Try again at 5pm.", undefined],
])("%s", (words, expected) => {
  expect(limitIn(words, new Date(today(12, 1)))).toBe(expected);
});

test.each([
  ["300", today(12, 6)],
  ["5m", today(12, 6)],
  ["1894665600", "2030-01-15T00:00:00.000Z"],
  ["Tue, 15 Jan 2030 20:00:00 GMT", "2030-01-15T20:00:00.000Z"],
  ["soon", null],
])("retry after %s", (value, expected) => {
  expect(retryTime(value, new Date(today(12, 1)))).toBe(expected);
});
