import fc from "fast-check";
import { expect, test } from "vitest";
import { fewestNeeds } from "../../domain/gate-failure.ts";

test("finds exactly what a gate needs, in a few runs for each", async () => {
  const all = Array.from({ length: 100 }, (_, index) => index);
  const property = fc.asyncProperty(fc.subarray(all, { minLength: 1, maxLength: 4 }), async (needed) => {
    let runs = 0;
    const found = await fewestNeeds(all, async (some) => ++runs && needed.every((need) => some.includes(need)));
    expect(found.toSorted((a, b) => a - b)).toEqual(needed);
    expect(runs).toBeLessThanOrEqual(8 * needed.length);
  });
  await fc.assert(property, { seed: 1 });
});
