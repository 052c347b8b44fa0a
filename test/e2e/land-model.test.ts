import fc from "fast-check";
import { expect, test } from "vitest";
import { morning } from "../support/land.ts";
import { fileMachine } from "../support/scratch.ts";

// `ABCD_LAND_SEEDS=1,2,3 npx vitest run test/e2e/land-model.test.ts` runs other seeds.
const SEEDS = (process.env.ABCD_LAND_SEEDS ?? "8").split(",").map(Number);
const ITEMS = 6;
const machine = fileMachine();

/** Each passes alone. Two that rewrite the line conflict, and one that calls `sum` breaks with one that removes it. */
const EDITS = {
  adds: (item) => ({ [`${item}.txt`]: "New.\n" }),
  rewrites: (item) => ({ [`${item}.txt`]: "New.\n", "line.txt": `${item}\n` }),
  calls: (item) => ({ [`${item}.txt`]: "New.\n", [`calls/${item}`]: "sum\n" }),
  removes: (item) => ({ [`${item}.txt`]: "New.\n", "lib.txt": "add\n" }),
};

/** Takes the items in turn, and keeps each that fits with those kept. */
function modelOf(kinds) {
  const kept = new Set();
  return kinds.map((kind) => {
    if (kind === "rewrites" && kept.has(kind)) return "conflict";
    if (kept.has({ calls: "removes", removes: "calls" }[kind])) return "breaks-gates";
    kept.add(kind);
    return "stacked";
  });
}

test.for(SEEDS)("seed %i: random items, conflicts and culprits land as a simple model says", async (seed) => {
  const kinds = fc.sample(fc.noBias(fc.constantFrom(...Object.keys(EDITS))), { seed, numRuns: ITEMS });
  const [items, model] = [kinds.map((_, index) => `iss-${index + 1}`), modelOf(kinds)];
  const repository = await morning(machine, { count: ITEMS, config: { evidence: "off" } });
  await repository.pass(Object.fromEntries(items.map((item, index) => [item, EDITS[kinds[index]](item)])));

  const landed = await repository.abcd(["land", "--all", "--push", "--json"]);
  expect(
    landed.json.items.map(({ outcome }) => outcome),
    kinds.join(),
  ).toEqual(model);
  expect(landed.exitCode).toBe(model.every((outcome) => outcome === "stacked") ? 0 : 1);
  const stacked = items.filter((_, index) => model[index] === "stacked");
  const added = repository.originGit("log", "--reverse", "--format=", "--name-only", "trunk", "--", "iss-*.txt");
  expect(added.match(/^iss-\d+/gm), "each once, in order").toEqual(stacked);
  const states = await repository.states();
  expect(items.filter((item) => states[item] === "landed")).toEqual(stacked);
});
