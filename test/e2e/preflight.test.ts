import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, inject, test } from "vitest";
import { isAlive, project } from "../support/hand-off.ts";
import { testMachine, writeFiles } from "../support/scratch.ts";

const SETTINGS = ".abcd/.work.local/settings.json";
const gate = (run, more) => ({ gates: [{ name: "probe", run, ...more }] });
const preflight = (repository, options) => repository.abcd(["preflight", "--json"], options);

test("gates run after prepare, on HEAD alone, and see no token but those the person admits", async () => {
  const run =
    'test -e prepared && test ! -e dirty && test -z "$GH_TOKEN$SOME_KEY" && test "$DATABASE_URL $(cat conf/.env)" = "db A=1"';
  const repository = await project(testMachine(), { config: { prepare: "touch prepared", ...gate(run) } });
  repository.write({
    dirty: "",
    "conf/.env": "A=1",
    [SETTINGS]: '{ "gates": { "variables": ["DATABASE_URL"], "files": ["conf/.env"] } }',
  });
  const { exitCode, json, all } = await preflight(repository, {
    env: { GH_TOKEN: "t", SOME_KEY: "k", DATABASE_URL: "db" },
  });
  expect(exitCode, all).toBe(0);
  expect(json.receipt).toBe(
    join(repository.root, ".abcd/.work.local/preflight-receipts", repository.git("rev-parse", "HEAD")),
  );
});

test("an admitted file is never written through a link in the work", async () => {
  const machine = testMachine();
  const repository = await project(machine, { config: gate("test -f conf/.env") });
  symlinkSync(machine.folder, join(repository.root, "conf"));
  const commit = repository.commit();
  repository.git("reset", "--hard", "origin/trunk");
  repository.write({ "conf/.env": "A=1", [SETTINGS]: '{ "gates": { "files": ["conf/.env"] } }' });
  expect((await repository.abcd(["preflight", commit])).exitCode).toBe(0);
  expect(existsSync(join(machine.folder, ".env"))).toBe(false);
});

test("a timeout ends the gate's whole process tree, and mints nothing", async () => {
  const machine = testMachine();
  const pids = join(machine.folder, "pids");
  const detach = `node -e 'console.log(require("child_process").spawn("tail", ["-f", "/dev/null"], { detached: true }).pid)'`;
  const run = `tail -f /dev/null & echo $! >> '${pids}'; ${detach} >> '${pids}'`;
  const repository = await project(machine, { config: { sandbox: "off", ...gate(run, { timeout: "4s" }) } });
  const { exitCode, json, stderr } = await preflight(repository);
  expect([exitCode, json.error.message]).toEqual([1, expect.stringContaining("did not finish within 4 seconds")]);
  expect(stderr).toContain("without a sandbox");
  await expect.poll(() => readFileSync(pids, "utf8").trim().split("\n").map(Number).filter(isAlive)).toEqual([]);
  expect(existsSync(join(repository.root, ".abcd/.work.local/preflight-receipts"))).toBe(false);
});

test("two preflights on one machine take turns", async () => {
  const machine = testMachine();
  const turn = join(machine.folder, "turn");
  const config = {
    sandbox: "off",
    ...gate(`mkdir '${turn}' && for i in 1 2 3 4 5 6 7 8; do node -e 0; done && rmdir '${turn}'`),
  };
  const repositories = [await project(machine, { config }), await project(machine, { config })];
  expect((await Promise.all(repositories.map((each) => preflight(each)))).map(({ exitCode }) => exitCode)).toEqual([
    0, 0,
  ]);
});

test("a sandbox that is required and does not work runs no gate", async () => {
  const machine = testMachine();
  const repository = await project(machine, { config: { sandbox: "required", ...gate("true") } });
  writeFiles(machine.folder, { "broken/bwrap": "#!/bin/sh\nexit 1\n" });
  const { json, stderr } = await preflight(repository, {
    env: { PATH: `${machine.folder}/broken:${machine.env.PATH}` },
  });
  expect(json.error.code).toBe("sandbox-unavailable");
  expect(stderr).not.toContain("Running");
});

describe.runIf(inject("hasBubblewrap"))("in the sandbox", () => {
  test.each([
    ["required", "tool ran\ncache ok\n"],
    ["off", "read key\nread abcd's home\nread checkout\ntool ran\ncache ok\n"],
  ])('with "sandbox": "%s", a gate reaches only what it should', async (sandbox, expected) => {
    const machine = testMachine();
    writeFiles(machine.env.HOME, {
      ".ssh/id_test": "read key\n",
      ".abcd.noindex/planted": "read abcd's home\n",
      ".cache/tools/bin/tool": "#!/bin/sh\necho tool ran\n",
    });
    const repository = await project(machine);
    const outside = [join(machine.env.HOME, "written"), join(repository.root, "written")];
    const run = `exec 2>/dev/null; cat ~/.ssh/id_test '${machine.home}/planted' '${repository.root}/private'; tool; touch '${outside.join("' '")}'
      mkdir -p ~/.cache && touch ~/.cache/x "$(mktemp)" here && echo cache ok; false`;
    repository.publish({ ".abcd/cloud.json": JSON.stringify({ version: 1, sandbox, ...gate(run) }) });
    repository.write({ private: "read checkout\n" });
    const { json } = await preflight(repository, {
      env: { PATH: `${machine.env.HOME}/.cache/tools/bin:${machine.env.PATH}` },
    });
    expect(readFileSync(/Its log is (.*)/.exec(json.error.message)[1], "utf8")).toBe(expected);
    expect(outside.map(existsSync)).toEqual(outside.map(() => sandbox === "off"));
  });
});
