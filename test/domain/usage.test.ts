import { expect, test } from "vitest";
import { describeTotal, totalOf, UNKNOWN_USAGE, usageAsFields, usageInFields } from "../../domain/usage.ts";

test.each([
  [
    1.25,
    ["usd=1.25", "state=running\r\nusd=1.25\r\n", "state=ended usd = '$1.25'", "\ufeffUSD=1.25", "usd=1\nusd=1.25"],
  ],
  [0, ["usd=0"]],
  [undefined, ["", "usd=", "usd=\n5", "usd=null", "usd=-1", "usd=1,25", "usd=NaN", "usd=1e999", "max_usd=3"]],
])("a status script's cost is %s", (usd, outputs) => {
  expect(outputs.map((text) => usageInFields(text)?.usd)).toEqual(outputs.map(() => usd));
});

test("the fields that `usage` prints are read back", () => {
  const usage = { usd: 1e-7, inputTokens: 5, outputTokens: null };
  expect(usageInFields(usageAsFields(usage))).toEqual(usage);
});

test("a total says what it leaves out, and prices no token", () => {
  const tokens = { usd: null, inputTokens: 1200, outputTokens: 5 };
  const totals = [[], [UNKNOWN_USAGE], [tokens], [tokens, { ...UNKNOWN_USAGE, usd: 1.5 }]];
  expect(totals.map((sessions) => describeTotal(totalOf(sessions)))).toEqual([
    null,
    "not known for 1 session",
    "not known for 1 session; 1,200 tokens in, 5 tokens out",
    "$1.50, leaving out 1 session of unknown cost; 1,200 tokens in, 5 tokens out",
  ]);
});
