import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { localAgent, MENDING_AGENT } from "../support/hand-off.ts";
import { fileMachine, writeFiles } from "../support/scratch.ts";

const machine = fileMachine();
const SETTINGS = ".abcd/.work.local/settings.json";
const makefile = (targets) => ({
  Makefile: Object.entries(targets)
    .map(([name, run]) => `${name}:\n\t@${run}\n`)
    .join(""),
});
const gatesOf = ({ json }) => Object.fromEntries(json.gates.map(({ name, run }) => [name, run]));
const init = (repository, flags = [], env = {}) => repository.abcd(["init", "--yes", "--json", ...flags], { env });
const gatesRow = async (repository) =>
  (await repository.abcd(["doctor", "--json"])).json.checks.find(({ name }) => name === "gates");

test("keeps the guesses that pass on what is committed, and says which it left out", async () => {
  const repository = machine.repository({
    ...makefile({ lint: "echo Untidy.; false", test: "test ! -e untracked" }),
    ".gitignore": "go.mod\n",
  });
  repository.write({ "go.mod": "", untracked: "", "package.json": '{ "scripts": { "build": "true" } }' });
  const done = await init(repository);
  expect([done.exitCode, gatesOf(done)], done.all).toEqual([0, { test: "make test" }]);
  expect(done.stderr).toContain("Trying test: make test");
  expect(done.json.leftOut).toMatchObject([
    { name: "lint", passesOutside: false, tail: expect.stringContaining("Untidy.") },
  ]);
  expect(done.json.notes.join("\n")).toMatch(/Left out lint[\s\S]*fails outside the sandbox too/);
  expect(await gatesRow(repository)).toMatchObject({ status: "ok" });

  repository.git("clean", "-f", "untracked", "package.json");
  repository.commit(makefile({ lint: "true", test: "true" }));
  expect(gatesOf(await init(repository, ["--detect"]))).toEqual({ test: "make test", lint: "make lint" });
});

test("a gate that objects to abcd's own files is named, and try spends no session on it", async () => {
  const repository = machine.repository(makefile({ lint: "! git ls-files | grep mjs", test: "true" }));
  const tried = await repository.abcd(["try", "A task", "--agent", "false", "--json"]);
  expect(tried.json.error.code).toBe("gates-cannot-pass");
  const { json } = await init(repository);
  expect(json.failing).toMatchObject([{ name: "lint", passesWithoutAbcd: true }]);
  expect(json.notes.join("\n")).toMatch(/scripts\/cloud\/abcd.mjs\n.*passed before abcd's files were added/s);
  expect(await gatesRow(repository)).toMatchObject({ status: "warn", detail: expect.stringContaining("lint") });
});

test("--no-check runs nothing, and doctor says that nothing was seen to pass", async () => {
  const repository = machine.repository(makefile({ test: "false" }));
  expect(gatesOf(await init(repository, ["--no-check"]))).toEqual({ test: "make test" });
  expect(await gatesRow(repository)).toMatchObject({
    status: "warn",
    detail: expect.stringContaining("Never seen to pass"),
  });
});

test.runIf(inject("hasBubblewrap"))(
  "a gate of the person's is kept, and the setting that it names mends it",
  async () => {
    writeFiles(machine.env.HOME, { "data/words": "", "other/file": "", ".ssh/id": "" });
    const repository = machine.repository({
      ".gitignore": ".env*\n",
      check: '#!/bin/sh\ntest "$DATABASE_URL" && test -e .env && test -e ~/data/words\n',
    });
    repository.write({ ".env": "A=1", ".env.other": "B=1" });
    const env = { DATABASE_URL: "db", SOME_TOKEN: "t" };
    const done = await init(repository, ["--gate", "./check"], env);
    const admit = { variables: ["DATABASE_URL"], files: [".env"], readable: ["~/data"] };
    expect([gatesOf(done), done.json.failing], done.all).toMatchObject([
      { check: "./check" },
      [{ passesOutside: true, admit }],
    ]);

    repository.write({ [SETTINGS]: /^ *(\{"gates".*)$/m.exec(done.json.notes.join("\n"))[1] });
    expect(await repository.abcd(["preflight", "--edited"], { env })).toMatchObject({ exitCode: 0 });
  },
);

test("a gate is replaced by name, and preflight says whose gates it ran", async () => {
  const config = '{ "version": 1, "gates": [{ "name": "types", "run": "false", "timeout": "5m" }] } // Ours.\n';
  const repository = machine.repository({ ".abcd/cloud.json": config });
  await init(repository, ["--gate", "types=test -e built", "prepare=touch built"]);
  expect(readFileSync(join(repository.root, ".abcd/cloud.json"), "utf8")).toBe(
    config.replace('"false"', '"test -e built"').replace("}]", '}], "prepare": "touch built"'),
  );
  const { json } = await repository.abcd(["preflight", "--json"]);
  expect(json.error).toMatchObject({
    code: "gate-failed",
    fix: expect.stringMatching(/gates on origin's trunk.*preflight --edited/),
  });
  const edited = await repository.abcd(["preflight", "--edited", "--json"]);
  expect([edited.exitCode, edited.json.receipt]).toEqual([0, null]);
  expect(
    [".abcd/.work.local/preflight-receipts", ".git/abcd-receipts"].filter((path) =>
      existsSync(join(repository.root, path)),
    ),
  ).toEqual([]);
});

test("try spends no session on a gate that only abcd makes fail, and uses the person's settings", async () => {
  const repository = machine.repository({ "total.txt": "5\n", ...makefile({ test: 'test "$$NEEDED"' }) });
  const marker = join(machine.folder, "launched");
  const [agent] = localAgent(machine, `touch '${marker}'\n${MENDING_AGENT}`).here.agent;
  const attempt = () => repository.abcd(["try", "Mend it", "--json", "--agent", agent], { env: { NEEDED: "1" } });
  const { json } = await attempt();
  expect([json.error.code, existsSync(marker)]).toEqual(["gates-cannot-pass", false]);
  expect(JSON.stringify(json)).toContain("NEEDED");
  repository.write({ [SETTINGS]: '{ "gates": { "variables": ["NEEDED"] } }' });
  expect((await attempt()).json.state).toBe("passed");
});

test("a submodule at .claude is left alone, and doctor says that sessions have no guard", async () => {
  const [repository, shared] = [machine.repository(), machine.repository({ "settings.json": "{}" })];
  repository.git("-c", "protocol.file.allow=always", "submodule", "add", shared.origin, ".claude");
  repository.publish();
  const { json } = await init(repository, ["--agent", "sh"]);
  expect(json.files.find(({ path }) => path === ".claude/settings.json").advice).toContain("another repository");
  expect(repository.git("-C", ".claude", "status", "--porcelain")).toBe("");
  expect((await machine.run(["sh", "-ec", json.next.slice(0, 3).join("\n")], { cwd: repository.root })).exitCode).toBe(
    0,
  );
  expect((await repository.abcd(["doctor", "--json"])).json.checks.find(({ name }) => name === "guard").status).toBe(
    "warn",
  );
});

test("a submodule that is out of reach, and that the checkout does without, stops no gate", async () => {
  const repository = machine.repository({
    ...makefile({ test: "true" }),
    ".gitmodules": '[submodule "private"]\npath = private\nurl = ../nowhere.git\n',
  });
  repository.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},private`);
  repository.git("commit", "-m", "Add a submodule");
  repository.write({ "check.sh": "#!/bin/sh\n" });
  const done = await init(repository, ["--detect", "--gate", "./check.sh"]);
  expect(gatesOf(done), done.all).toEqual({ check: "./check.sh", test: "make test" });
  expect(done.json.notes.join("\n")).toContain("It names check.sh, which your checkout has and HEAD lacks");
});
