import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shellWord } from "../../domain/text.ts";
import { cliPath, fileMachine } from "../support/scratch.ts";

const machine = fileMachine();
const CONFIG = ".abcd/cloud.json";
const RULES = ".abcd/development/decisions/adrs";
const NPM = {
  "package.json": '{ "scripts": { "test": "node --test" } }',
  "package-lock.json": '{ "lockfileVersion": 3, "packages": {} }',
};

const read = (repository, path) => readFileSync(join(repository.root, path), "utf8");
const status = (repository) => repository.git("status", "--porcelain", "--untracked-files=all");
async function init(repository, ...flags) {
  const ran = await repository.abcd(["init", "--json", ...flags]);
  expect(ran.exitCode, ran.all).toBe(0);
  return ran.json;
}

test("detects the gates, and its commands commit its own files alone, from any folder", async () => {
  const repository = machine.repository({
    ...NPM,
    "src/a.js": "",
    ".npmrc": "audit=false\nupdate-notifier=false\n",
    ".gitignore": "scripts/\n",
  });
  repository.write({ "notes.txt": "mine" });
  const cwd = join(repository.root, "src");
  const { json } = await repository.abcd(["init", "--yes", "--agent", "my-agent -p", "--json"], { cwd });
  expect(JSON.parse(read(repository, CONFIG))).toMatchObject({
    prepare: "npm ci",
    gates: [{ name: "test", run: "npm test" }],
    connectors: { local: { kind: "local", agent: ["my-agent", "-p"] } },
  });
  expect(json.notes.join()).toContain("No drain rule was written");
  const followed = await machine.run(["sh", "-ec", json.next.slice(0, 3).join("\n")], { cwd });
  expect(followed.exitCode, followed.all).toBe(0);
  expect(status(repository)).toBe("?? notes.txt");
  expect(repository.originGit("ls-tree", "-r", "--name-only", "trunk")).toContain("scripts/cloud/abcd.mjs");

  const again = await init(repository, "--yes");
  expect(again.files.filter(({ change }) => change !== "kept")).toEqual([]);
  expect(again.next[0]).toBe("abcd doctor");
});

test("--yes says what an agent can do when it picks one on this computer", async () => {
  const repository = machine.repository({ "bin/codex": "#!/bin/sh\nexit 1\n" });
  const env = { PATH: `${repository.root}/bin:${machine.env.PATH}` };
  const { stdout, stderr } = await repository.abcd(["init", "--yes"], { env });
  expect(stdout).toContain("Chose local");
  expect(stderr).toMatch(/^Warning: .* with your rights: without asking, it can run any command/m);
});

test("says so when it finds no gate", async () => {
  expect((await machine.repository().abcd(["init", "--yes"])).stdout).toContain("No gates were found");
});

test("adds what is asked for to a configuration, keeping every byte, and takes it back", async () => {
  const text = '\uFEFF{\r\n\t"version": 1, // Ours.\r\n\t"gates": [{"name": "test", "run": "make test"}],\r\n}\r\n';
  const repository = machine.repository({ [CONFIG]: text });
  await init(repository, "--agent", "one", "--collect", "manual", "--gate", "make test", "npm test");
  expect(read(repository, CONFIG)).toBe(
    text.replace(
      "}],\r\n",
      '}, { "name": "test-2", "run": "npm test" }],\r\n\t"connectors": { "local": { "kind": "local", "agent": ["one"] } },\r\n\t"collect": "manual",\r\n',
    ),
  );
  expect((await init(repository, "--agent", "two")).notes[0]).toContain("local is declared already");
  await init(repository, "--undo");
  expect(read(repository, CONFIG)).toBe(text);
});

test.for([
  ["unknown-connector-kind", {}, ["--connector", "nowhere"]],
  ["usage", {}, ["--gate", " "]],
  ["usage", {}, ["--undo", "--drain-rule"]],
  ["project-file-unreadable", { "package.json": "{" }, []],
  ["bad-config", { [CONFIG]: "{}" }, []],
  ["config-not-editable", { [CONFIG]: "{ version: 1, gates: [] }" }, ["--gate", "true"]],
])("refuses with %s, and writes nothing", async ([code, files, flags]) => {
  const repository = machine.repository(files);
  expect(await repository.abcd(["init", "--json", ...flags])).toMatchObject({ exitCode: 2, json: { error: { code } } });
  expect(status(repository)).toBe("");
});

test("writes the drain rule only when asked, and never a second", async () => {
  const repository = machine.repository();
  await init(repository, "--yes");
  expect(existsSync(join(repository.root, RULES))).toBe(false);
  await init(repository, "--yes", "--drain-rule");
  const [rule] = readdirSync(join(repository.root, RULES));
  await init(repository, "--drain-rule");
  repository.write({ [`${RULES}/${rule}`]: read(repository, `${RULES}/${rule}`).replace("minor", "mnior") });
  expect((await init(repository, "--drain-rule")).files.find(({ path }) => path === RULES).advice).toContain(
    "cannot be used",
  );
  expect(readdirSync(join(repository.root, RULES))).toEqual([rule]);
});

test.runIf(process.platform === "linux")("on a terminal it asks for the connector and the drain rule", async () => {
  const repository = machine.repository();
  const command = [process.execPath, cliPath, "init", "--collect", "auto"].map(shellWord).join(" ");
  const terminal = machine.run(["script", "-qec", command, "/dev/null"], { cwd: repository.root, input: undefined });
  const answers = [
    ["Where should", "elsewhere"],
    ["Where should", "Local"],
    ["Which command", "my-agent"],
    ["Add a drain rule", "y"],
  ];
  let screen = "";
  terminal.stdout.on("data", (chunk) => {
    screen += chunk;
    if (!answers[0] || !screen.includes(answers[0][0])) return;
    screen = "";
    terminal.stdin.write(`${answers.shift()[1]}\n`);
  });
  expect(await terminal).toMatchObject({ exitCode: 0 });
  expect(JSON.parse(read(repository, CONFIG)).connectors.local.agent).toEqual(["my-agent"]);
  expect(readdirSync(join(repository.root, RULES))).toHaveLength(1);
});

test("--hooks turns the push hook on once the set-up is published, skipping no hook, and --undo turns it off", async () => {
  const repository = machine.repository();
  const sh = (lines) => machine.run(["sh", "-ec", lines.join("\n")], { cwd: repository.root });
  const { next, notes } = await init(repository, "--hooks", "--agent", "a");
  expect(notes.join()).toContain("not on yet");
  expect(next.slice(2, 4)).toEqual([expect.stringMatching(/^git push -u origin HEAD /), "abcd init --hooks"]);
  expect(await sh(next.slice(0, 3))).toMatchObject({ exitCode: 0 });
  await init(repository, "--hooks");
  repository.commit();
  expect((await sh(["git push"])).stderr).toContain("push-default-branch");
  expect((await init(repository, "--gate", "true")).next).toContain("abcd preflight");
  await init(repository, "--undo");
  expect(await sh(["git push"])).toMatchObject({ exitCode: 0 });
});

test("--undo restores the repository exactly, in any clone", async () => {
  const files = { ...NPM, ".gitignore": "dist", ".prettierrc": "{}", "eslint.config.js": "export default [a];" };
  const settings = { ".claude/settings.json": '{\n\t"attribution": { "commit": "Ours" }\n}\n' };
  const repository = machine.repository({ ...files, ...settings });
  const before = repository.git("rev-parse", "HEAD^{tree}");
  await init(repository, "--agent", "a", "--drain-rule");
  await init(repository, "--gate", "true");
  repository.publish();
  const clone = machine.clone(repository.origin);
  const { next } = await init(clone, "--undo");
  await machine.run(["sh", "-ec", next.join("\n")], { cwd: clone.root });
  expect(clone.git("rev-parse", "HEAD^{tree}")).toBe(before);
  expect(readdirSync(clone.root).sort()).toEqual([".claude", ".git", ...Object.keys(files)].sort());
  expect((await init(clone, "--undo")).files).toEqual([]);
});

test("--undo keeps what the person wrote, and personal files stay ignored", async () => {
  const repository = machine.repository({ ".prettierrc": "{}" });
  await init(repository, "--agent", "a");
  const edited = read(repository, CONFIG).replace('"gates"', '"trackingIssue": 4, "gates"');
  repository.write({
    [CONFIG]: edited,
    ".prettierignore": `${read(repository, ".prettierignore")}dist\n`,
    ".abcd/.work.local/settings.json": "{}",
  });
  const { files } = await init(repository, "--undo");
  expect(files.find(({ path }) => path === CONFIG).advice).toContain("You have changed it");
  expect([read(repository, CONFIG), read(repository, ".prettierignore")]).toEqual([edited, "dist\n"]);
  expect(read(repository, ".abcd/.work.local/settings.json")).toBe("{}");
  expect(status(repository)).toBe(`?? ${CONFIG}\n?? .prettierignore`);
});

test("an ignore list that is a link, or not UTF-8, is left alone with advice", async () => {
  const latin1 = Buffer.from("caf\xe9\n", "latin1");
  const repository = machine.repository({ ".gitignore": latin1, shared: "dist\n" });
  symlinkSync("shared", join(repository.root, ".prettierignore"));
  const { stdout } = await repository.abcd(["init", "--yes"]);
  expect(stdout).toMatch(/\.gitignore: abcd cannot edit[\s\S]*\.prettierignore: abcd cannot edit/);
  expect(repository.git("diff", "--name-only")).toBe("");
  expect(repository.git("check-attr", "linguist-generated", "scripts/cloud/abcd.mjs")).toMatch(/: set$/);
});
