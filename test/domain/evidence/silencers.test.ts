import { expect, test } from "vitest";
import { findSilencers } from "../../../domain/evidence/silencers.ts";

const find = (path, ...lines) =>
  findSilencers(
    lines.map((text, index) => ({ path, line: index + 1, text: text.slice(1), isAdded: text[0] === "+" })),
    (each) => each.startsWith("test/"),
  );

test.each([
  'it.skip("a")',
  'test.concurrent.skip("a")',
  'describe.only("a")',
  'xit("a")',
  'test("a", { skip: true })',
  '@pytest.mark.xfail(reason="a")',
  '@unittest.skip("a")',
  'self.skipTest("a")',
  't.Skip("a")',
  "#[ignore]",
  '@Disabled("a")',
  "@Ignore",
])("%s skips a test", (text) => {
  expect(find("test/a", `+${text}`)).toEqual({ skipped: ["test/a:1"], suppressions: [] });
});

test.each([
  "// eslint-disable-next-line",
  `// @ts-${"ignore"}`,
  "x = 1  # noqa: E501",
  "x = 1  # type: ignore[misc]",
  "# pylint: disable=all",
  "f() //nolint:errcheck",
  "#[allow(dead_code)]",
  '@SuppressWarnings("unchecked")',
])("%s silences a check", (text) => {
  expect(find("src/a", `+${text}`)).toEqual({ skipped: [], suppressions: ["src/a:1"] });
});

test.each([
  ["src/a.js", "+reader.Skip(2); test.skip"],
  ["test/a.js", "+list.skip(2)"],
  ["docs/a.md", "+Use `# noqa` sparingly."],
  ["src/a.py", "-a = 1  # noqa", "+a = 2  # noqa"],
  ["test/a.js", '-it.skip("a")', '+it("a")'],
])("nothing is new in %s: %s", (path, ...lines) => {
  expect(find(path, ...lines)).toEqual({ skipped: [], suppressions: [] });
});
