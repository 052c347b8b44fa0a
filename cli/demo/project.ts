export const BUG = "the total is off by one";

/** A small project with a real bug, which its own test catches. */
export const DEMO_FILES: Readonly<Record<string, string>> = {
  "total.mjs": `export function total(prices) {
  let sum = 0;
  for (let i = 1; i < prices.length; i++) sum += prices[i];
  return sum;
}
`,
  "total.test.mjs": `import assert from "node:assert";
import test from "node:test";
import { total } from "./total.mjs";

test("adds every price", () => assert.equal(total([1, 2, 3]), 6));
`,
};
