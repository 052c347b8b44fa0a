import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GATE, localAgent, MENDING_AGENT, project } from "../support/hand-off.ts";
import { cliPath, fileMachine, Repository, writeFiles } from "../support/scratch.ts";

const machine = fileMachine();
const agent = (script) => ["--agent", localAgent(machine, script).here.agent[0]];
const changed = (repository, branch) => repository.git("diff", "--name-only", "HEAD", branch).split("\n");

/** No set-up, and no origin. */
function plainRepository(files = {}) {
  const repository = machine.repository({ "total.txt": "5\n", ...files });
  repository.git("remote", "remove", "origin");
  return repository;
}

async function fetchResult(repository, { json, all }) {
  expect(json.landing, all).toBeTruthy();
  expect(await machine.run(["sh", "-c", json.landing.fetch], { cwd: repository.root })).toMatchObject({ exitCode: 0 });
  return json.landing.branch;
}

function everyFile(root) {
  return readdirSync(root, { recursive: true }).map((name) => [name, statSync(join(root, name)).mtimeMs]);
}

test("ends with only the agent's work on the person's HEAD, and writes nothing to their repository", async () => {
  const source = plainRepository({
    "package.json": JSON.stringify({ scripts: { test: GATE.run } }),
    ".prettierrc": "{}",
  });
  source.commit({ "more.txt": "" });
  const repository = new Repository(machine, join(machine.folder, "shallow copy"));
  machine.git(machine.folder, "clone", "--depth=1", `file://${source.root}`, repository.root);
  repository.git("switch", "--detach");
  repository.write({ "unsaved.txt": "mine" });
  const before = everyFile(repository.root);
  const script = `echo 6 > total.txt; git commit -am "Mend it" -m "Assisted-by: Test:script"\n${MENDING_AGENT}`;
  const tried = await repository.abcd(["try", "The total is off", "--json", ...agent(script)]);
  expect(tried, tried.all).toMatchObject({ exitCode: 0, json: { state: "passed" } });
  expect(tried.stderr).toMatch(/Uncommitted changes are left out[\s\S]*Running test: npm test/);
  expect(everyFile(repository.root)).toEqual(before);

  const branch = await fetchResult(repository, tried);
  expect(repository.git("log", "--format=%s %P", `HEAD..${branch}`)).toBe(
    `Mend it ${repository.git("rev-parse", "HEAD")}`,
  );
  expect(changed(repository, branch)).toEqual(["total.txt"]);
});

test("a tooling change waits for approval, and then comes without the set-up's lines", async () => {
  const repository = plainRepository({ ".gitignore": "dist\n" });
  const flags = [...agent(`echo out >> .gitignore\n${MENDING_AGENT}`), "--gate", GATE.run];
  const { json, exitCode } = await repository.abcd(["try", "Mend it", "--json", ...flags]);
  expect([exitCode, json.reason.code, json.landing]).toEqual([1, "tooling-changed", null]);
  const [read, approve] = json.reason.fix.match(/(?<=`)(?:git|abcd) [^`]+/g);
  expect((await machine.run(["sh", "-c", read])).stdout).toContain("+out");

  const approved = await repository.abcd([...approve.split(" ").slice(1), "--json"]);
  expect(approved.exitCode, approved.all).toBe(0);
  expect(repository.git("show", `${await fetchResult(repository, approved)}:.gitignore`)).toBe("dist\nout");
});

test("in a repository that has abcd it uses its gates, and a failed one still leaves the work to look at", async () => {
  const repository = await project(machine);
  const tried = await repository.abcd(["try", "Mend it", "--json", ...agent(MENDING_AGENT.replace("6", "7"))]);
  expect(tried, tried.all).toMatchObject({ exitCode: 1, json: { state: "failed" } });
  expect(tried.json.reason.fix).toContain(`cd ${tried.json.checkout}`);
  expect(changed(repository, await fetchResult(repository, tried))).toEqual(["total.txt"]);
  expect(repository.originGit("branch", "--list")).toBe("* trunk");
});

test("Ctrl-C stops the watching, and --resume takes it up again", async () => {
  const repository = plainRepository();
  const held = agent(`until [ -e '${machine.folder}/go' ]; do sleep 0.1; done\n${MENDING_AGENT}`);
  const running = machine.run([process.execPath, cliPath, "try", "Mend it", ...held], { cwd: repository.root });
  running.stderr.on("data", (chunk) => String(chunk).includes("This is trial") && running.kill("SIGINT"));
  const { exitCode, stdout } = await running.finally(() => writeFiles(machine.folder, { go: "" }));
  expect(exitCode).toBe(8);
  const resumed = await repository.abcd(["try", "--resume", /--resume (\w+)/.exec(stdout)[1]]);
  expect(resumed, resumed.all).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("git fetch ") });
});

test.for([
  ["usage", [" "]],
  ["usage", ["Mend it", "--resume", "0"]],
  ["unknown-trial", ["--resume", "../x"]],
])("refuses with %s: %j", async ([code, args]) => {
  expect((await machine.abcd(["try", "--json", ...args])).json.error.code).toBe(code);
});

test("an agent that is not installed is refused, and leaves no copy behind", async () => {
  const folder = join(machine.home, "try");
  const trials = () => (existsSync(folder) ? readdirSync(folder) : []);
  const before = trials();
  const { json } = await plainRepository().abcd(["try", "Mend it", "--agent", "no-such-agent", "--json"]);
  expect([json.error.code, trials()]).toEqual(["host-tool-missing", before]);
});

test("a repository with no commit is refused", async () => {
  const cwd = join(machine.folder, "empty");
  machine.git(machine.folder, "init", cwd);
  expect((await machine.abcd(["try", "Mend it", "--json"], { cwd })).json.error.code).toBe("no-commit");
});
