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
  "?",
])("%j is kept whole", (needs) => {
  expect(needsIn(report(needs))).toBe(needs);
});

test.each(["### what it needs from the person:", "## What I need from you", "**Needs**", "## Questions ##"])(
  "the heading may be %j",
  (heading) => {
    expect(needsIn(report("A or B?", heading))).toBe("A or B?");
  },
);

test("a report without the section asks nothing, and a very long question says that it is cut", () => {
  expect(needsIn("## What it did\n\nIt needs more work.")).toBeNull();
  expect(needsIn(report("why ".repeat(1000)))).toMatch(/^.{2000}… \(the report has the rest\)$/);
});
