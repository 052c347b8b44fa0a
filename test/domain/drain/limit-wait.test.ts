import { expect, test } from "vitest";
import { limitWaitMs } from "../../../domain/drain/outcomes.ts";

const HOUR_MS = 60 * 60_000;

test.each([
  ["2030-01-01T05:00:00Z", 5],
  ["2099-01-01T00:00:00Z", 7 * 24],
])("a limit that ends at %s is waited out for %i hours", (retryAt, hours) => {
  expect(limitWaitMs({ retryAt }, 0, Date.parse("2030-01-01T00:00:00Z"))).toBe(hours * HOUR_MS);
});
