import fc from "fast-check";
import { expect, test } from "vitest";
import { anchorOf, classifyIssue, classifyIssues } from "../../../domain/drain/disposition.ts";
import { factsFromLabels } from "../../../domain/drain/label-facts.ts";
import { DRAINABLE_CATEGORIES } from "../../../domain/drain/rule.ts";
import { pinIssue } from "../../../domain/forge/issue.ts";
import { CATEGORIES, SEVERITIES } from "../../../domain/ledger/vocabulary.ts";

const STRICT = { categories: DRAINABLE_CATEGORIES, severities: ["nitpick", "minor"] };
const LOOSE = { categories: [...DRAINABLE_CATEGORIES, "security"], severities: SEVERITIES };
const PLAIN = { id: "iss-1", category: "bug", severity: "minor", remedy: "Mend it", openBlockers: [], promotedTo: [] };

/** The table in its order: outcome, rule, what makes the row apply, and what its reason names. */
const TABLE = [
  ["unreadable", "unreadable", { unreadable: "line 3" }, "line 3"],
  ["skipped", "blocked", { openBlockers: ["iss-2"] }, "iss-2"],
  ["handback", "promoted", { promotedTo: ["itd-3"] }, "itd-3"],
  ["handback", "security", { category: "security" }, "security"],
  ["handback", "category", { category: "process" }, "process"],
  ["handback", "severity", { severity: "major" }, "major"],
  ["handback", "decision-needed", { decisionNeeded: true }, "decision_needed"],
  ["handback", "waits-on-ruling", { remedy: "Waits on ruling B" }, "ruling"],
  ["handback", "deferred", { deferral: { after: "v1.2.0", anchor: "v1.2.0" } }, "v1.2.0"],
  ["ineligible", "remedy", { remedy: " " }, "no remedy"],
  ["ineligible", "missing-field", { severity: undefined }, "no severity"],
  ["eligible", "fields", {}, "bug"],
];

test.each(TABLE)("%s by %s, even where a later row applies too", (outcome, rule, facts, named) => {
  const expected = { id: "iss-1", outcome, rule, reason: expect.stringContaining(named) };
  for (const [, , later] of TABLE.slice(TABLE.findIndex((row) => row[1] === rule)))
    expect(classifyIssue({ ...PLAIN, ...later, ...facts }, STRICT)).toEqual(expected);
});

test.each([
  [{ remedy: " WAITS ON " }, "waits-on-ruling"],
  [{ remedy: "waits on: the audit" }, "waits-on-ruling"],
  [{ remedy: "Waits only once" }, "fields"],
  [{ remedy: "The loop waits on a lock; drop it" }, "fields"],
  [{ remedy: "None (Filed Automatically)" }, "remedy"],
  [{ deferral: { after: "v1.10.0", anchor: "v1.9.0" } }, "deferred"],
  [{ deferral: { after: "v1.9.0", anchor: "v1.10.0" } }, "fields"],
  [{ deferral: { after: "1.0.0", anchor: "v2.0.0" } }, "deferred"],
  [{ deferral: { after: "v1.0.0", anchor: undefined } }, "deferred"],
])("%j falls to %s", (facts, rule) => {
  expect(classifyIssue({ ...PLAIN, ...facts }, STRICT).rule).toBe(rule);
});

test.each([
  ...[
    "TBD",
    "tbd.",
    "**TBD**",
    "T.B.D.",
    "TBD after the review",
    "To be decided",
    "todo",
    "TODO:",
    "To do",
    "- [ ] TODO",
  ],
  ...[
    "?",
    "???",
    "-",
    "—",
    "…",
    "...",
    "n/a",
    "N/A",
    "na",
    "none",
    "None yet.",
    "null",
    "unknown",
    "Not sure",
    "FIXME",
  ],
  ...["xxx", "_No response_", "<describe the fix>", "`todo`", "(none)"],
])("the remedy %j is a placeholder", (remedy) => {
  expect(classifyIssue({ ...PLAIN, remedy }, STRICT)).toMatchObject({ outcome: "ineligible", rule: "remedy" });
});

test.each(["TODO: rename `sum` to `total`", "None of the rows may be skipped", "Remove the TODO", "改用零", "Use <b>"])(
  "the remedy %j says something",
  (remedy) => {
    expect(classifyIssue({ ...PLAIN, remedy }, STRICT).outcome).toBe("eligible");
  },
);

test("a GitHub issue whose latest Remedy section is a placeholder is not eligible", () => {
  const issue = { number: 1, title: "T", body: "## Remedy\n\nStart at zero.", author: "maintainer" };
  const { remedy } = pinIssue(issue, [{ author: "maintainer", body: "## Remedy\n\n_TBD_" }]);
  expect(
    classifyIssue(factsFromLabels({ id: "gh-1", labels: ["bug", "severity:minor"], remedy }, []), STRICT).rule,
  ).toBe("remedy");
});

test("names everything that an unlabelled issue lacks", () => {
  expect(classifyIssue({ ...PLAIN, category: undefined, severity: undefined, remedy: "" }, STRICT).reason).toBe(
    "It has no category and no severity and no remedy: add them.",
  );
});

test("the anchor is the highest tag of the exact form", () => {
  expect(anchorOf(["v1.9.0", "v1.10.0", "v2.0.0-rc.1", "3.0.0", "v04.0.0", "v5"])).toBe("v1.10.0");
});

test("orders by category, then severity, then age, with the rest after", () => {
  const inOrder = [
    { id: "iss-50", category: "tech-debt", severity: "critical" },
    { id: "iss-40", severity: "nitpick" },
    { id: "iss-9" },
    { id: "iss-10" },
    { id: "iss-9912011000000000" },
    { id: "iss-9912011000000001" },
    { id: "iss-3", category: "security", severity: "nitpick" },
    { id: "iss-1", remedy: "" },
    { id: "iss-2", unreadable: "line 1" },
  ].map((facts) => ({ ...PLAIN, ...facts }));
  expect(classifyIssues(inOrder.toReversed(), LOOSE).map(({ id }) => id)).toEqual(inOrder.map(({ id }) => id));
});

test("every issue gets one disposition, and is eligible only if nothing holds it", () => {
  const anIssue = fc.record({
    category: fc.constantFrom(...CATEGORIES),
    severity: fc.constantFrom(...SEVERITIES),
    holds: fc.subarray(
      TABLE.slice(0, -1)
        .map(([, , facts]) => facts)
        .filter((facts) => !facts.category && !facts.severity),
      { maxLength: 2 },
    ),
  });
  const aRule = fc.record({ categories: fc.subarray(LOOSE.categories), severities: fc.subarray([...SEVERITIES]) });
  fc.assert(
    fc.property(fc.array(anIssue, { maxLength: 30 }), aRule, (drawn, rule) => {
      const issues = drawn.map((each, index) => Object.assign({}, PLAIN, each, ...each.holds, { id: `iss-${index}` }));
      const free = issues.filter(
        (each) =>
          each.holds.length === 0 && rule.categories.includes(each.category) && rule.severities.includes(each.severity),
      );
      const ids = (list) => list.map(({ id }) => id).sort();
      const dispositions = classifyIssues(issues, rule);
      expect(ids(dispositions)).toEqual(ids(issues));
      expect(ids(dispositions.filter(({ outcome }) => outcome === "eligible"))).toEqual(ids(free));
      expect(ids(dispositions.slice(0, free.length))).toEqual(ids(free));
      expect(classifyIssues(issues.toReversed(), rule)).toEqual(dispositions);
    }),
    { seed: 5, numRuns: 500 },
  );
});
