import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isAlive } from "../support/hand-off.ts";
import { morning } from "../support/land.ts";
import { fileMachine } from "../support/scratch.ts";

const machine = fileMachine();

const total = (body) => ({ "total.mjs": `export const total = (prices) => ${body};\n` });
const check = (call, expected, how = "test") =>
  `import assert from "node:assert";\nimport test from "node:test";\nimport { total } from "../total.mjs";\n${how}("total", () => assert.equal(${call}, ${expected}));\n`;
const FILES = {
  ...total("prices.reduce((sum, price) => sum + price)"),
  "test/total.test.mjs": check("total([1, 2])", 3),
};
const FIX = total("prices.reduce((sum, price) => sum + price, 0)");
const PROOF = { "test/empty.test.mjs": check("total([])", 0) };

async function evidenceOf(repository) {
  const rows = () => repository.json("list");
  await expect
    .poll(async () => (await rows()).filter(({ evidence }) => !evidence), { interval: 1000, timeout: 120_000 })
    .toEqual([]);
  return Object.fromEntries((await rows()).map(({ item, evidence }) => [item, evidence]));
}

test("four hand-offs that all pass get four answers, with no configuration", async () => {
  const config = { sandbox: "auto", gates: [{ name: "check", run: "node --test" }] };
  const repository = await morning(machine, { count: 5, files: FILES, config });
  await repository.pass({
    "iss-1": { ...FIX, ...PROOF },
    "iss-2": { ...FIX, "test/more.test.mjs": check("total([2, 2])", 4) },
    "iss-3": { ...total("0"), "test/total.test.mjs": check("total([1, 2])", 0) },
    "iss-4": FIX,
    "iss-5": { ...total("/* eslint-disable */ 0"), "test/total.test.mjs": check("total([1, 2])", 3, "test.skip") },
  });
  expect(await evidenceOf(repository)).toMatchObject({
    "iss-1": { newTests: "fail-on-base", oldTests: "untouched", reason: null, newTestFiles: ["test/empty.test.mjs"] },
    "iss-2": { newTests: "pass-on-base", oldTests: "untouched" },
    "iss-3": { oldTests: "fail", oldTestFiles: ["test/total.test.mjs"], skipped: [] },
    "iss-4": { newTests: "none", oldTests: "untouched" },
    "iss-5": { oldTests: "fail", skipped: ["test/total.test.mjs:4"], suppressions: ["total.mjs:1"] },
  });

  const bent = "existing tests that would otherwise fail: test/total.test.mjs";
  for (const args of [[], ["list"], ["show", "iss-3"], ["review"]])
    expect((await repository.abcd(args)).stdout).toContain(bent);
  expect(readFileSync((await repository.json("review", "--page")).path, "utf8")).toContain(bent);
  expect((await repository.json()).readyToLand).toHaveLength(5);
  await repository.abcd(["drop", "iss-1", "iss-2", "iss-4", "iss-5"]);
  expect(await repository.abcd(["land", "--all", "--push"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(`iss-3: .*${bent}`),
  });
  expect((await repository.json("show", "iss-3")).evidence.oldTests).toBe("fail");
});

test("the configuration names the tests and their gate; a red base, and tests inside the code, are said", async () => {
  const gates = [
    { name: "test-names", run: "test -e mended || ! test -e checks/new.sh", tests: false },
    { name: "types", run: "touch built" },
    { name: "all", run: 'test -e built || exit; for each in checks/*.sh; do sh "$each" || exit; done', tests: true },
  ];
  const files = { "checks/old.sh": "! test -e red\n", "lib.rs": "fn a() {}\n#[cfg(test)]\nmod tests {\n}\n" };
  const repository = await morning(machine, { count: 3, files, config: { gates, testFiles: ["checks/"] } });
  await repository.pass({
    "iss-1": { mended: "", "checks/new.sh": "true\n" },
    "iss-2": { "lib.rs": (text) => text.replace("mod tests {\n", "mod tests {\n    #[test]\n    fn b() {}\n") },
  });
  repository.moveTrunk({ "checks/old.sh": "test -e green\n" });
  await repository.pass({ "iss-3": { green: "", mended: "", "checks/new.sh": "test -e green\n" } });
  expect(await evidenceOf(repository)).toMatchObject({
    "iss-1": { newTests: "pass-on-base" },
    "iss-2": { newTests: "not-run", oldTests: "untouched", reason: expect.stringContaining("inside lib.rs") },
    "iss-3": { newTests: "not-run", reason: expect.stringContaining("fail on the base") },
  });
});

test("evidence delays no pass, gives way to another item's gates, and outlives its worker", async () => {
  const [hold, held] = ["hold", "held"].map((name) => join(machine.folder, name));
  await machine.run(["mkfifo", hold]);
  // Only a run on the base waits, until the pipe has gone.
  const run = `if ! test -e mended && test -p '${hold}'; then echo $$ > '${held}.new'; mv '${held}.new' '${held}'; cat '${hold}'; fi; node --test`;
  const repository = await morning(machine, { files: FILES, config: { gates: [{ name: "test", run }] } });
  const heldRun = async () => {
    await expect.poll(() => existsSync(held)).toBe(true);
    const pid = Number(readFileSync(held, "utf8"));
    rmSync(held);
    return pid;
  };
  await repository.pass({ "iss-1": { ...FIX, ...PROOF, mended: "" } });
  const first = await heldRun();
  expect(await repository.json("show", "iss-1")).toMatchObject({
    state: "passed",
    evidence: null,
    evidencePending: true,
  });
  await repository.pass({ "iss-2": { ...FIX, mended: "" } });
  expect(isAlive(first)).toBe(false);

  await heldRun();
  rmSync(hold);
  process.kill(JSON.parse(readFileSync(join(machine.home, "worker.json"), "utf8")).pid, "SIGKILL");
  expect((await evidenceOf(repository))["iss-1"].newTests).toBe("fail-on-base");
});

test('"evidence": "off" runs nothing more', async () => {
  const repository = await morning(machine, { count: 1, files: FILES, config: { evidence: "off" } });
  await repository.pass({ "iss-1": { ...FIX, ...PROOF } });
  expect(await repository.json("show", "iss-1")).toMatchObject({ evidence: null, evidencePending: false });
  expect(repository.gateRuns()).toBe(1);
});
