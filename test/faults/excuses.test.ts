import { expect, test } from "vitest";
import { failureOf, isExcused } from "./excuses.ts";

const error = (code) => ({ json: { error: { code } } });
const ended = (code) => ({ json: { state: "failed", reason: { code } } });

test.each([
  ["a forge that answered 500", error("forge-unreachable"), [], ["forge-500"], true],
  ["a verb that was killed", { signal: "SIGKILL" }, [], ["kill-cli"], true],
  ["an issue that was closed earlier", error("issue-closed"), ["close-item"], [], true],
  ["a failure with no fault", error("forge-unreachable"), [], [], false],
  ["a failure that the fault cannot cause", error("forge-unreachable"), [], ["full-disk"], false],
  ["a failure after its fault has passed", error("forge-unreachable"), ["forge-500"], [], false],
  ["a crash", { exitCode: 1 }, [], ["kill-cli"], false],
  ["a bad end after a harmless fault", ended("gate-failed"), [], ["move-default-branch"], false],
  ["a closed issue that nobody closed", error("issue-closed"), ["kill-worker"], [], false],
])("whether the person excuses %s", (_, result, earlier, meanwhile, expected) => {
  const injected = [...earlier, ...meanwhile].map((kind) => ({ kind }));
  expect(isExcused(failureOf(result), injected, earlier.length)).toBe(expected);
});
