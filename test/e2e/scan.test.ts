import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";
import { ADVISORY, address, embargoState, githubToken, writeStore } from "../support/leaks.ts";
import { testMachine } from "../support/scratch.ts";
import { projectRoot } from "../support/tools.ts";

const check = (repository, input = ADVISORY.title) =>
  repository.abcd(["embargo", "check", "--json", "--file", "-"], { input });

describe("abcd scan", () => {
  test.each([
    [0, "Plain words.", []],
    [1, `${address("ada")}\n${githubToken()}`, ["email", "github-token"]],
    [5, address("ada"), ["email"]],
  ])("exits %i outside a repository, and makes no home", async (exitCode, input, rules) => {
    const machine = testMachine();
    const result = await machine.abcd(["scan", "-", "--json"], { input });
    expect([result.exitCode, result.json.findings.map(({ rule }) => rule)]).toEqual([exitCode, rules]);
    expect(result.all).not.toContain(input);
    expect(existsSync(machine.home)).toBe(false);
  });

  test("applies the embargo of the repository it is in, with origin out of reach, and no other", async () => {
    const machine = testMachine();
    const repository = machine.repository({ "notes.md": `One.\n${ADVISORY.title}\n` });
    writeStore(repository);
    rmSync(repository.origin, { recursive: true });
    const inside = await repository.abcd(["scan", "notes.md"]);
    expect(inside).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/^HIGH embargo at notes.md:2: /) });
    const file = join(repository.root, "notes.md");
    expect(await machine.abcd(["scan", file])).toMatchObject({ exitCode: 0, stdout: "No findings." });
    expect((await machine.repository().abcd(["scan", file])).exitCode).toBe(0);
  });

  test("minified, the scanner works alone and finds nothing HIGH in itself or the lock file", async () => {
    const machine = testMachine();
    const outfile = join(machine.folder, "scanner.cjs");
    const entryPoints = [join(projectRoot, "adapters/scan/text.ts")];
    await build({ entryPoints, outfile, bundle: true, minify: true, platform: "node" });
    writeFileSync(join(machine.folder, "leak"), githubToken());
    const script = `Promise.all(process.argv.slice(1).map((file) => require("./scanner.cjs").scanBytes(fs.readFileSync(file), file)))
      .then((all) => console.log(all.flat().filter((found) => found.level === "high").map((found) => found.file).join()))`;
    const files = [
      outfile,
      "leak",
      ...["dist/cloud/abcd.mjs", "package-lock.json"].map((path) => join(projectRoot, path)),
    ];
    expect((await machine.run([process.execPath, "-e", script, ...files], { keepRoot: true })).all).toBe("leak");
  });
});

describe("abcd embargo check", () => {
  test("no store means no embargo, and an empty one forbids no title", async () => {
    const repository = testMachine().repository();
    expect((await check(repository)).exitCode).toBe(0);
    rmSync(writeStore(repository));
    expect((await check(repository)).exitCode).toBe(0);
  });

  test("checks each file for the embargo alone, in a version 1 store saved with a byte order mark", async () => {
    const repository = testMachine().repository({ a: githubToken(), b: `\n${ADVISORY.ghsa_id}`, c: ADVISORY.title });
    writeStore(repository, `\ufeff${JSON.stringify(embargoState({ schema_version: 1, pending: undefined }))}`);
    const result = await repository.abcd(["embargo", "check", "--json", "--file", "a", "b", "--file", "c"]);
    expect(result.exitCode).toBe(1);
    expect(result.json.findings.map(({ file, line }) => `${file}:${line}`)).toEqual(["b:2", "c:1"]);
  });

  test("a store under any of several roots counts", async () => {
    const repository = testMachine().repository();
    repository.git("switch", "--orphan", "side");
    const side = repository.commit({ side: "x" });
    repository.git("switch", "trunk");
    repository.git("merge", "--allow-unrelated-histories", "-m", "Merge", "side");
    repository.publish();
    writeStore(repository, embargoState(), side);
    expect((await check(repository)).json.findings).toHaveLength(1);
  });

  const storeOf = (file) => join(file, "../../../..");
  test.each([
    ["is not JSON", (file) => writeFileSync(file, `${ADVISORY.title}{`)],
    ["is from a later version", (file) => writeFileSync(file, JSON.stringify(embargoState({ schema_version: 3 })))],
    ["others can write to", (file) => chmodSync(file, 0o664)],
    ["is a link", (file) => [renameSync(file, `${file}.real`), symlinkSync(`${file}.real`, file)]],
    ["is a folder", (file) => [rmSync(file), mkdirSync(file)]],
    ["leads nowhere", (file) => [rmSync(storeOf(file), { recursive: true }), symlinkSync("gone", storeOf(file))]],
    ["cannot be examined", (file) => chmodSync(dirname(storeOf(file)), 0o600)],
  ])("a store that %s refuses, and gives nothing away", async (_, damage) => {
    const repository = testMachine().repository();
    const file = writeStore(repository);
    damage(file);
    const result = await check(repository, "Plain words.");
    chmodSync(dirname(storeOf(file)), 0o700);
    expect([result.exitCode, result.json.error.code]).toEqual([1, "embargo-unreadable"]);
    expect(result.all).not.toMatch(/overflow|GHSA|worktrees/i);
  });

  test("a shallow clone refuses only once the home has a store", async () => {
    const machine = testMachine();
    const repository = machine.repository();
    repository.publish({ more: "x" });
    machine.git(machine.folder, "clone", "--depth=1", `file://${repository.origin}`, "shallow");
    const shallow = {
      abcd: (args, options) => machine.abcd(args, { ...options, cwd: join(machine.folder, "shallow") }),
    };
    expect((await check(shallow)).exitCode).toBe(0);
    writeStore(repository);
    expect((await check(shallow)).json.error.fix).toContain("git fetch --unshallow");
  });
});
