import { expect, test } from "vitest";
import { catalogOf, expandAbbreviation } from "../../../domain/ledger/catalog.ts";
import { intent, issue } from "../../support/records.ts";

const files = {
  ...issue("2612011000004821"),
  ...issue("2612021000000777"),
  ...intent("2612031000000777"),
  ...issue(1234),
  ...issue("2612041000001234"),
};
const catalog = catalogOf(Object.keys(files).map((path) => ({ path })));

test.each([
  ["iss-4821", true, "iss-2612011000004821"],
  ["4821", false, "iss-2612011000004821"],
  ["004821", true, "iss-2612011000004821"],
  ["1000004821", true, "iss-2612011000004821"],
  ["2612011000004821", true, "iss-2612011000004821"],
  ["itd-0777", true, "itd-2612031000000777"],
  ["iss-1234", true, "iss-1234"],
  ["itd-4821", true, "itd-4821"],
  ["821", false, "821"],
  ["5000", true, "5000"],
  ["#4821", true, "#4821"],
])("%s, with GitHub issues: %s, is %s", (typed, hasGithubIssues, expected) => {
  expect(expandAbbreviation(catalog, typed, hasGithubIssues)).toBe(expected);
});

test.each([
  ["4821", "iss-2612011000004821 or gh-4821"],
  ["0777", "iss-2612021000000777 or itd-2612031000000777"],
])("%s is never guessed at", (typed, meanings) => {
  expect(() => expandAbbreviation(catalog, typed, true)).toThrow(meanings);
});
