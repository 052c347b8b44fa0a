import { expect, test } from "vitest";
import { needsIn } from "../../domain/needs.ts";

const report = (needs, heading = "## What it needs from the person") =>
  `## What it did\n\nAsked nothing.\n\n${heading}\n\n${needs}\n\n## Still open on the checklist\n\n- A test`;

test.each([
  "",
  " ",
  "Nothing",
  "Nothing.",
  "none",
  "NONE!",
  "- None",
  "_None._",
  "**Nothing**",
  "N/A",
  "-",
  "Nothing needed.",
  "No action required.",
  "(none)",
  "Nothing to decide.",
  "None - all gates pass.",
  "Nothing; ready to merge.",
  "Nothing right now.",
  "Nothing. The change is self-contained; no decision is needed.",
  "Nothing.\n\n## Notes\n\nYou can see the new test in a.js.",
  "<what you need from the person>",
])("%j asks nothing", (needs) => {
  expect(needsIn(report(needs))).toBeNull();
});

test.each([
  "Nothing, but please check the API.",
  "None of the tests ran. Decide.",
  "Nothing.\n\nOr: which one?",
  "## Decision\n\nA or B?",
  "请决定",
  "None. 请决定",
  "Nothing urgent, though the key expires soon.",
  "No, keep it as it is? Or not.",
  "Nothing.\n\n## Notes\n\nPlease look at the API.",
  "?",
])("%j is kept whole", (needs) => {
  expect(needsIn(report(needs))).toBe(needs);
});

test.each([
  "### what it needs from the person:",
  "## What I need from you",
  "**Needs**",
  "## Questions ##",
  "## Open questions",
  "## What it needs from the maintainer",
])("the heading may be %j", (heading) => {
  expect(needsIn(report("A or B?", heading))).toBe("A or B?");
});

test("a question after a label is found, beside a section that asks nothing", () => {
  expect(needsIn(`**Needs:** A or B?\n\n${report("Nothing.")}`)).toBe("A or B?");
});

test("a report without the section asks nothing, and a very long question says that it is cut", () => {
  expect(needsIn("## What it did\n\nIt needs more work.")).toBeNull();
  expect(needsIn(report("why ".repeat(1000)))).toMatch(/^.{2000}… \(the report has the rest\)$/);
});
