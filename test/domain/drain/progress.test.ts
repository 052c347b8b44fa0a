import fc from "fast-check";
import { expect, test } from "vitest";
import { classifyIssue } from "../../../domain/drain/disposition.ts";
import { factsFromLabels } from "../../../domain/drain/label-facts.ts";
import { judgementOf } from "../../../domain/drain/progress.ts";

test("only the one word `take`, from a judge that succeeded, lets an issue through", () => {
  const word = fc.constantFrom("take", "take\n", "TAKE", "take it", "do not\ntake", "user-visible", "eligible", "");
  const property = fc.property(fc.boolean(), fc.oneof(word, fc.string()), (hasSucceeded, output) => {
    expect(judgementOf(hasSucceeded, output) === "take").toBe(hasSucceeded && ["take", "take\n"].includes(output));
  });
  fc.assert(property, { seed: 2612, numRuns: 300 });
});

test.each([
  [["bug", "severity:minor"], "Do it.", "fields", ""],
  [["Category: Tech-Debt", "Severity: nitpick", "good first issue"], "Do it.", "fields", ""],
  [["bug", "category:bug", "severity:minor"], "Do it.", "fields", ""],
  [["bug"], undefined, "remedy", "no severity and no remedy"],
  [["severity:minor"], "Do it.", "missing-field", "no category"],
  [["bug", "security", "severity:minor"], "Do it.", "security", ""],
  [["bug", "severity:major"], "Do it.", "severity", "major"],
  [["bug", "severity:minor", "severity:critical"], "Do it.", "unreadable", "more than one severity"],
  [["bug", "severity:high"], "Do it.", "unreadable", "none of nitpick"],
  [["bug", "severity:minor"], "Waits on: a ruling", "waits-on-ruling", ""],
])("a GitHub issue labelled %j with the remedy %j falls under %s", (labels, remedy, rule, words) => {
  const baseline = { categories: ["tech-debt", "bug"], severities: ["nitpick", "minor"] };
  expect(classifyIssue(factsFromLabels({ id: "gh-1", labels, remedy }, []), baseline)).toMatchObject({
    rule,
    reason: expect.stringContaining(words),
  });
});
