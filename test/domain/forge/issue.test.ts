import { expect, test } from "vitest";
import { ISSUE_MAX_CHARACTERS, pinIssue } from "../../../domain/forge/issue.ts";

const issue = (body, author = "maintainer") => ({ number: 1, title: "T", body: body ?? "", author });
const by = (author, body) => ({ author, body });

test.each([
  ["the body's, with its subsections", issue("## Remedy\r\nA\r\n### How\r\nB\r\n## Notes\r\nC"), [], "A\n### How\nB"],
  ["the latest", issue("# Remedy\nA"), [by("maintainer", "### **remedy:**\nB"), by("maintainer", "Thanks")], "B"],
  ["a maintainer's, on an outsider's issue", issue("# Remedy\nA", "outsider"), [by("maintainer", "# Remedy\nB")], "B"],
  ["never from an outsider's body", issue("# Remedy\nA", "outsider"), [], undefined],
  [
    "never from others' comments",
    issue(null),
    [by("outsider", "# Remedy\nA"), by("actions", "# Remedy\nB")],
    undefined,
  ],
  [
    "not a quoted, fenced or hidden one",
    issue("> # Remedy\n> A\n\n```\n# Remedy\nB\n```\n<!--\n# Remedy\nC\n-->"),
    [],
    undefined,
  ],
  ["not a form's empty field", issue("### Remedy\n\n_No response_"), [], undefined],
])("the remedy is %s", (_, read, comments, remedy) => {
  expect(pinIssue(read, comments).remedy).toBe(remedy);
});

test("an outsider's body cannot pass for a maintainer's comment", () => {
  const { text } = pinIssue(issue("A\r## Comment by a maintainer\nB", "outsider"), [by("maintainer", "C")]);
  expect(text.match(/^## Comment by a maintainer\s+.*/gm)).toEqual(["## Comment by a maintainer\n\nC"]);
});

test("refuses past the size limit, which outsiders' comments do not count towards", () => {
  const half = "a".repeat(ISSUE_MAX_CHARACTERS / 2);
  expect(pinIssue(issue(half), [by("outsider", half + half)]).text).toBe(`# T\n\n${half}`);
  expect(() => pinIssue(issue(half), [by("maintainer", half)])).toThrow("more than 48000 characters");
});

test("refuses Markdown that is too deep to read", () => {
  expect(() => pinIssue(issue(">".repeat(10_000)), [])).toThrow("nested too deeply");
});

test.each([
  "a <!-- b --> c",
  "Draw the <svg> twice",
  'a <input type="date">',
  "a\n\n[//]: # (b)",
  "|a|\n|-|\n|b|c|",
  "<div>\na <b c",
  "a\u{e0041}",
])("a note says that a part of %j was left out", (body) => {
  expect(pinIssue(issue(body), []).notes).toEqual([
    expect.stringMatching(/^The agent does not get .* body of issue #1/),
  ]);
  expect(pinIssue(issue("a"), [by("maintainer", body)]).notes).toEqual([
    expect.stringContaining("1 comment on issue #1"),
  ]);
});

test.each([
  "List<Object> &amp; H<sub>2</sub>O\r\n\r\n[a](https://example.com) ⚠️",
  "<details open><summary>Log</summary>\n\n```js\n<!-- a -->\n```\n\n</details>",
])("%j is whole, and gets no note", (body) => {
  expect(pinIssue(issue(body), []).notes).toEqual([]);
});
