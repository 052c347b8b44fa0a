import { expect, test } from "vitest";
import { DECISIONS_FOLDER, drainRuleOf } from "../../../domain/drain/rule.ts";
import { exitCodeOf } from "../../../domain/refusal.ts";
import { drainRule, SAVINGS } from "../../support/records.ts";

const ruleOf = (files) => drainRuleOf(Object.entries(files).map(([path, text]) => ({ path, text, isLink: false })));
const replacing = (from, to, random = 1) => drainRule((text) => text.replace(from, to), random);

const BASELINE = {
  path: `${DECISIONS_FOLDER}/2612011000000001-what-the-drain-may-take.md`,
  categories: ["tech-debt", "documentation", "inconsistency", "drift", "bug", "ux"],
  severities: ["nitpick", "minor"],
  loosened: [],
};

test.each([["no change", (text) => text], ...Object.entries(SAVINGS)])("the baseline holds with %s", (_, save) => {
  expect(ruleOf(drainRule(save))).toEqual(BASELINE);
});

test("a superseded rule, a README and a broken record about something else do not matter", () => {
  const others = {
    ...replacing("accepted", "superseded", 2),
    [`${DECISIONS_FOLDER}/README.md`]: "drain_security: take\n",
    [`${DECISIONS_FOLDER}/0003-old.md`]: "No frontmatter.\n",
    [`${DECISIONS_FOLDER}/0004-about.md`]: "---\nstatus: accepted\n---\n    drain_security: take\n",
  };
  expect(ruleOf({ ...others, ...drainRule() })).toEqual(BASELINE);
});

test.each([
  [/\[tech.*/, "bug", { categories: ["bug"], loosened: [] }],
  ["minor]", "critical, major]", { loosened: ["severity major", "severity critical"] }],
  ["handback", "take", { categories: [...BASELINE.categories, "security"], loosened: ["security"] }],
  ["required", "required\ngithub_drain_label: For the Drain", { githubLabel: "For the Drain", loosened: [] }],
])("%s as %j gives %j", (from, to, expected) => {
  expect(ruleOf(replacing(from, to))).toMatchObject(expected);
});

test.each([
  ["No accepted decision record", {}],
  ["but not `status: accepted`", replacing("accepted", "proposed")],
  ["but not `status: accepted`", replacing("accepted", "superseded")],
  ["More than one accepted record", { ...drainRule(), ...drainRule(undefined, 2) }],
  ["the key `drain_remedy` is missing", replacing("drain_remedy: required\n", "")],
  ["the key `drain_severities` is missing", replacing(/drain_severities.*\n/, "")],
  ["line 9: the key `drain_severity` is none of", replacing("drain_severities", "drain_severity")],
  ["the key `github_drain_lable` is none of", replacing("required", "required\ngithub_drain_lable: a")],
  ["line 12: the key `drain_security` is repeated", replacing("required", "required\ndrain_security: take")],
  ["line 10: `drain_security` must be one of handback, take", replacing("handback", "yes")],
  ["`drain_remedy` must be required", replacing("required", "optional")],
  ["`drain_severities` must be one of", replacing("minor]", "small]")],
  ["`drain_categories` must be one of", replacing("ux]", "ux, process]")],
  ["`drain_categories` must be one of", replacing("ux]", "ux, security]")],
  ["`drain_categories` must not be empty", replacing(/\[tech.*/, "[]")],
  ["`github_drain_label` must be one label", replacing("required", "required\ngithub_drain_label:")],
  ["larger than 1 MiB", { ...drainRule(), [`${DECISIONS_FOLDER}/0002-huge.md`]: undefined }],
])("refuses with exit 2, and says how to add a rule: %s", (cause, files) => {
  const refusal = expect.toSatisfy(
    ({ reason }) =>
      reason.message.includes(cause) && reason.fix.includes("abcd init --drain-rule") && exitCodeOf(reason) === 2,
  );
  expect(() => ruleOf(files)).toThrow(refusal);
});
