import { expect, test } from "vitest";
import { closingMessage, otherIssuesClosedBy } from "../../domain/commit.ts";

test.each([
  ["Closes #7", ["#7"]],
  ["fixed: GH-7, resolves o/r#8", ["GH-7", "o/r#8"]],
  ["Fix https://forge.example/o/r/issues/9.", ["https://forge.example/o/r/issues/9"]],
  ["Implements issues #1, #7 and a/b/c#8 as #9 asks", ["#7", "a/b/c#8"]],
  ["Closes !7", ["!7"]],
  ["Fixes #1", []],
  ["See #7; the prefix #8", []],
])("%j closes %j beside gh-1", (message, issues) => {
  expect(otherIssuesClosedBy([message], "gh-1")).toEqual(issues);
});

test.each([
  ["Fixes #1.", false],
  ["Mend it\n\nCloses: #1", false],
  ["Fixing #1", true],
  ["Implements #1", true],
  ["Fixes gh-1", true],
  ["CLOSES #1", true],
  ["Fixes #12", true],
])("%j, which must close gh-1 on every forge, needs a line for that: %j", (message, isNeeded) => {
  expect(closingMessage([message], "gh-1")?.endsWith("Closes: #1\n") ?? false).toBe(isNeeded);
});
