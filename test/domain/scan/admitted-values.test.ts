import { expect, test } from "vitest";
import { valuesInFile, withoutValues } from "../../../domain/scan/admitted-values.ts";

test.each([
  ["A=swordfish", "swordfish"],
  ["export A='sword fish' # the usual\r\n", "sword fish"],
  ["A = sword#fish # the usual", "sword#fish"],
  ['A="sword\\"fish"', 'sword"fish'],
  ["# A=swordfish", "swordfish"],
  ["URL=db://app:sw%40rdfish@db/app", "sw@rdfish"],
  ["db://app:sw/rd=fish@db/app", "sw/rd=fish"],
  ["db:\n  word: swordfish\n", "swordfish"],
  ['{"a":"one","b":"swordfish"}', "swordfish"],
  ["<word>swordfish</word>", "swordfish"],
  ["db:5432:app:app:swordfish", "swordfish"],
  ["machine db login app password swordfish", "swordfish"],
  ["c3dvcmRmaXNoIQ==", "c3dvcmRmaXNoIQ=="],
  ["swordfish\n", "swordfish"],
  ["Tr0ub4dor=x1\n", "Tr0ub4dor=x1"],
  ["MZXW6YTB====", "MZXW6YTB===="],
])("%j holds %j", (file, value) => {
  expect(withoutValues(`mysql -p${value} -h db`, valuesInFile(file))).toBe("mysql -p[removed: admitted-value] -h db");
});

test("names, comments and short values are left in a log", () => {
  const log = "DATABASE_PORT is 5432, which is expected";
  expect(withoutValues(log, valuesInFile("# what is expected\nDATABASE_PORT=5432\n"))).toBe(log);
});

test("both ends of a value that a test runner has shortened are masked", () => {
  const values = valuesInFile("A=correcthorsebatterystaple");
  expect(withoutValues("assert 'correcth...rystaple' == ''", values)).toBe(
    "assert '[removed: admitted-value]...[removed: admitted-value]' == ''",
  );
});
