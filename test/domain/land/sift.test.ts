import fc from "fast-check";
import { expect, test } from "vitest";
import { inLandingOrder } from "../../../domain/land/order.ts";
import { sift } from "../../../domain/land/sift.ts";

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** Sifts with a gate that fails where `breaks` says so. As in a real land, an answer is remembered, and some have receipts. */
async function sifted(items, breaks, receipts = []) {
  const known = new Map(receipts.map((stack) => [String(stack), true]));
  const [runs, setAside] = [[], {}];
  const left = await sift(items, {
    stack: async (some) => some,
    async check(stack, { twice, afresh }) {
      if (!afresh && known.has(String(stack))) return { hasPassed: known.get(String(stack)), wasRun: false };
      const run = () => !breaks(stack, runs.push(stack));
      known.set(String(stack), run() || (twice === true && run()));
      return { hasPassed: known.get(String(stack)), wasRun: true };
    },
    setAside: async (culprit, partners) => void Object.assign(setAside, { [culprit]: partners }),
  });
  if (left?.length) expect(known.get(String(left)), "what is left has itself passed").toBe(true);
  return { left, setAside, runs };
}

test("20 sound items cost one run", async () => {
  expect(await sifted(upTo(20), () => false)).toEqual({ left: upTo(20), setAside: {}, runs: [upTo(20)] });
});

test.each(upTo(20))("among 20, the culprit %i costs at most nine runs", async (culprit) => {
  const { setAside, runs } = await sifted(upTo(20), (stack) => stack.includes(culprit));
  expect(setAside).toEqual({ [culprit]: [] });
  expect(runs.length).toBeLessThanOrEqual(9);
});

test.each([
  [[[3, 17]], { 17: [3] }],
  [[[1, 2]], { 2: [1] }],
  [[[2, 9, 20]], { 20: [2, 9] }],
  [[[4, 5], [4, 11], [12]], { 5: [4], 11: [4], 12: [] }],
  [
    [
      [4, 5],
      [5, 6],
    ],
    { 5: [4] },
  ],
])("where %j break the gates, each culprit is named with its partners", async (sets, named) => {
  const breaks = (stack) => sets.some((set) => set.every((item) => stack.includes(item)));
  expect((await sifted(upTo(20), breaks)).setAside).toEqual(named);
});

test("for any sets that break the gates, it keeps what adding the items one at a time would keep", () => {
  const sets = fc.array(fc.uniqueArray(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 3 }), {
    maxLength: 6,
  });
  const property = fc.asyncProperty(fc.shuffledSubarray(upTo(12)), sets, async (items, sets) => {
    const breaks = (stack) => sets.some((set) => set.every((item) => stack.includes(item)));
    const model = [];
    for (const item of items) if (!breaks([...model, item])) model.push(item);
    const { left, setAside } = await sifted(items, breaks);
    expect(left).toEqual(model);
    expect(Object.keys(setAside)).toHaveLength(items.length - model.length);
    for (const [culprit, partners] of Object.entries(setAside)) {
      expect(breaks([...partners, Number(culprit)]), "it fails with its partners").toBe(true);
      for (const spared of partners)
        expect(breaks([...partners.filter((each) => each !== spared), Number(culprit)]), "and needs each").toBe(false);
    }
  });
  return fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("a red base blames nobody, whatever receipts there are from before", async () => {
  expect(await sifted(upTo(5), () => true, [[], [1]])).toMatchObject({ left: null, setAside: {} });
});

test("a red base that the stack mends is no obstacle", async () => {
  expect((await sifted(upTo(5), (stack) => !stack.includes(2))).left).toEqual(upTo(5));
});

test.each([3, 4, 5])("a gate that fails by chance in run %i of the search blames no sound item", async (flaky) => {
  const { setAside } = await sifted(upTo(8), (stack, run) => stack.includes(8) || run === flaky);
  expect(setAside).toEqual({ 8: [] });
});

test("blockers go first, then the oldest, and a circle ends", () => {
  const blockers = { "iss-2": ["ISS-010", "iss-77"], "iss-3": ["iss-4"], "iss-4": ["iss-3"] };
  const items = ["iss-10", "iss-4", "iss-3", "iss-2", "iss-1", "iss-9"];
  expect(inLandingOrder(items, (item) => blockers[item] ?? [])).toEqual([
    "iss-1",
    "iss-10",
    "iss-2",
    "iss-4",
    "iss-3",
    "iss-9",
  ]);
});
