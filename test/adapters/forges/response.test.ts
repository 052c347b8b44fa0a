import { expect, test } from "vitest";
import { rateLimitWaitMs } from "../../../adapters/forges/response.ts";

const NOW_MS = Date.parse("2026-12-01T10:00:00Z");
const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(NOW_MS / 1000 + 600) };

test.each([
  ["Retry-After comes first", 403, { ...spent, "retry-after": "5" }, "", 5_000],
  ["a spent limit lasts until its reset", 429, spent, "", 600_000],
  ["the reset is on the forge's clock", 403, { ...spent, date: "Tue, 01 Dec 2026 10:09:00 GMT" }, "", 60_000],
  ["a reset in the past still waits", 403, { ...spent, "x-ratelimit-reset": "5" }, "", 1_000],
  ["a secondary limit with no time is a minute", 403, {}, "You have exceeded a secondary rate limit", 60_000],
  ["an unreadable Retry-After is a minute", 429, { "retry-after": "soon" }, "", 60_000],
  ["no wait is longer than an hour", 429, { "retry-after": "1e15" }, "", 3_600_000],
  ["a lack of permission is no limit", 403, { ...spent, "x-ratelimit-remaining": "9" }, "Not accessible", undefined],
  ["an outage is no limit, since a write may have happened", 503, { "retry-after": "5" }, "", undefined],
])("%s", (_, status, headers, message, expected) => {
  const answer = { status, headers: new Map(Object.entries(headers)), body: JSON.stringify({ message }) };
  expect(rateLimitWaitMs(answer, NOW_MS)).toBe(expected);
});
