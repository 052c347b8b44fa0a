import { expect, test } from "vitest";
import { isSyncDue, parseSyncedPath, statusOf, whyStuck } from "../../domain/sync.ts";

const NOW = new Date("2030-01-10T12:00:00Z");
const [RECENT, OLD] = ["2030-01-09T12:00:01Z", "2030-01-09T12:00:00Z"];
const held = [{ path: "a", rule: "github-token" }];
const failed = (status) => ({ status, reason: {} });

test.each([
  [{}, "ok", undefined],
  [{ lastPushAt: null }, "idle", undefined],
  [{ waitingSince: [RECENT] }, "idle", undefined],
  [{ waitingSince: [RECENT, OLD] }, "idle", `The sync has not pushed changes that have waited since ${OLD}.`],
  [{ held }, "held", "The sync holds back 1 file."],
  [{ failure: failed("blocked"), held }, "blocked", "The sync is blocked by the scanner, and holds back 1 file."],
  [{ failure: failed("push-failed"), waitingSince: [RECENT] }, "push-failed", undefined],
  [{ failure: failed("error"), waitingSince: [OLD] }, "error", expect.stringContaining("has not pushed")],
])("%j is %s", (given, status, line) => {
  const facts = { held: [], waitingSince: [], lastPushAt: "2030-01-01T00:00:00Z", ...given };
  expect([statusOf(facts), whyStuck(facts, NOW)]).toEqual([status, line]);
});

test.each([
  ["never", undefined, [], true],
  ["lately", { startedAt: RECENT }, [undefined, new Date(OLD)], false],
  ["before a change", { startedAt: RECENT }, [NOW], true],
  ["a day ago", { startedAt: OLD }, [], true],
  ["in vain, a moment ago", { startedAt: "2030-01-10T11:50:00Z", failure: failed("error") }, [], false],
  ["in vain, a while ago", { startedAt: "2030-01-10T11:40:00Z", failure: failed("error") }, [], true],
  ["by a clock that was ahead", { startedAt: "2031-01-01T00:00:00Z" }, [], true],
])("a sync that ran %s", (_when, last, changedAt, isDue) => {
  expect(isSyncDue(last, changedAt, NOW)).toBe(isDue);
});

test("only three names are on the allowlist", () => {
  const key = "0123456789ab";
  const allowed = ["hand-offs.json", `${key}/checklist.json`, `${key}/source.json`];
  const others = ["checklist.json", `${key}/settings.json`, `${key}/receipts/a.json`, `${key}/../checklist.json`];
  expect([...allowed, ...others].filter((name) => parseSyncedPath(`${key}/${key}/${name}`))).toEqual(allowed);
});
