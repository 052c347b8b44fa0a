import { expect, test } from "vitest";
import { otherIssuesClosedBy } from "../../domain/commit.ts";

test.each([
  ["Closes #7", ["#7"]],
  ["fixed: GH-7, resolves o/r#8", ["GH-7", "o/r#8"]],
  ["Fix https://forge.example/o/r/issues/9.", ["https://forge.example/o/r/issues/9"]],
  ["Fixes #1", []],
  ["See #7; the prefix #8", []],
])("%j closes %j beside gh-1", (message, issues) => {
  expect(otherIssuesClosedBy([message], "gh-1")).toEqual(issues);
});
