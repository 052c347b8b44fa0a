import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { githubActions } from "../../../../adapters/hosts/github-actions/github-actions.ts";
import { HEADER, workflowText } from "../../../../adapters/hosts/github-actions/workflow.ts";
import { testGithub } from "../../../support/github.ts";
import { project } from "../../../support/hand-off.ts";
import { ATTEMPT, BRIEF, install } from "../../../support/hosts.ts";
import { testMachine, writeFiles } from "../../../support/scratch.ts";

const PATH = ".github/workflows/abcd-actions.yml";
const declared = (agent) => ({ connectors: { actions: { kind: "github-actions", agent } } });

test.each(["claude", "codex"])(
  "the workflow for %s passes actionlint, and no script holds an expression",
  async (agent) => {
    const text = workflowText("actions", agent);
    expect(await testMachine().run(["actionlint", "-"], { input: text })).toMatchObject({ exitCode: 0, all: "" });
    for (const { run, uses } of parse(text).jobs.session.steps) {
      if (uses) expect(uses).toMatch(/@[0-9a-f]{40}$/);
      else expect(run).not.toContain("${{");
    }
  },
);

test("the workflow follows the declaration, and a person's own file is left alone", async () => {
  const { folder } = testMachine();
  const [part] = githubActions.initParts;
  const write = (config) => part.write(folder, config);
  expect(await write({ connectors: { here: { kind: "local" } } })).toEqual([]);
  expect(await write(declared("claude"))).toEqual([{ path: PATH, change: "created" }]);
  expect(await write(declared("codex"))).toEqual([{ path: PATH, change: "updated" }]);
  expect(await write({ connectors: {} })).toEqual([{ path: PATH, change: "removed" }]);
  await write(declared("claude"));
  expect(await part.undo(folder)).toEqual([{ path: PATH, change: "removed" }]);

  writeFiles(folder, { [PATH]: workflowText("actions", "claude").replace(HEADER, "# Ours.") });
  expect(await write(declared("codex"))).toMatchObject([{ change: "kept" }]);
  expect(await part.undo(folder)).toEqual([]);
  expect(readdirSync(join(folder, ".github/workflows"))).toEqual(["abcd-actions.yml"]);
});

/** Runs the shell steps of the workflow that `init` wrote, as a runner would. npm and the agent are stand-ins. */
async function runJob(agent, script, key = "a-key") {
  const machine = testMachine();
  const repository = await project(machine, { config: declared(agent) });
  const clone = machine.clone(repository.origin);
  (await testGithub()).adopt(clone);
  const keep =
    'cat > ~/brief; echo "$ANTHROPIC_API_KEY$CODEX_API_KEY" > ~/key\nabcd() { node scripts/cloud/abcd.mjs "$@"; }';
  install(machine, { npm: "#!/bin/sh\n", [agent]: `#!/bin/sh\nset -e\n${keep}\n${script}\n` });
  const secret = agent === "claude" ? "secrets.ANTHROPIC_API_KEY" : "secrets.OPENAI_API_KEY";
  const values = {
    "inputs.item": "iss-1",
    "inputs.attempt": ATTEMPT,
    "inputs.brief": BRIEF,
    "github.token": "as-actions",
    [secret]: key,
    [`${secret} != ''`]: String(key !== ""),
  };
  const filled = (env = {}) =>
    Object.fromEntries(
      Object.entries(env).map(([name, text]) => [name, text.replace(/\$\{\{ (.*) \}\}/, (_, path) => values[path])]),
    );
  const job = parse(readFileSync(join(clone.root, PATH), "utf8")).jobs.session;
  const runner = {
    GITHUB_ACTIONS: "true",
    GITHUB_ACTOR: "collaborator",
    GITHUB_RUN_ID: "77",
    GITHUB_ENV: join(machine.folder, "env"),
  };
  const results = [];
  for (const step of job.steps.filter(({ run }) => run)) {
    values[`steps.${step.id}.outcome`] = "skipped";
    if (results.some(({ failed }) => failed) && step.if !== "always()") continue;
    const result = await machine.run(["bash", "-e", "-c", step.run], {
      cwd: clone.root,
      env: { ...runner, ...filled(job.env), ...filled(step.env) },
    });
    values[`steps.${step.id}.outcome`] = result.failed ? "failure" : "success";
    results.push(result);
  }
  expect(results.at(-1), results.at(-1).all).toMatchObject({ exitCode: 0 });
  const onBranch = (path) => repository.originGit("show", `actions/abcd-wip/iss-1:${path}`);
  const given = (name) => readFileSync(join(machine.env.HOME, name), "utf8");
  return { report: onBranch(".abcd/work/cloud-reports/iss-1.md"), onBranch, given, repository };
}

const WORK = `abcd begin --item iss-1 --connector actions --attempt ${ATTEMPT}
echo 6 > total.txt
git commit -am "Mend the total" -m "Assisted-by: Test:script"`;

test("an agent that dies is handed back as stopped, with commits that follow a report or lack their trailer", async () => {
  const more = 'abcd hand-back --state stopped --did Begun.\necho x > more.txt; git add more.txt; git commit -m "More"';
  const { report, onBranch, given } = await runJob("claude", `${WORK}\n${more}\nkill -9 $$`);
  expect(report).toMatch(/state: stopped.*agent: failure.*run 77/s);
  expect([onBranch("total.txt"), onBranch("more.txt")]).toEqual(["6", "x"]);
  expect([given("brief"), given("key")]).toEqual([`${BRIEF}\n`, "a-key\n"]);
});

test("an agent's own report stands, and its commits are those of the person who dispatched", async () => {
  const { report, given, repository } = await runJob(
    "codex",
    `${WORK}\nabcd hand-back --state handed-back --did Mended.`,
  );
  expect(report).toContain("state: handed-back");
  expect(given("key")).toBe("a-key\n");
  expect(repository.originGit("log", "-1", "--format=%ae", "actions/abcd-wip/iss-1~")).toMatch(
    /^\d+\+collaborator@users\.noreply\.github\.com$/,
  );
});

test("with no key, and so no `begin`, the report still names the attempt and the secret", async () => {
  const { report } = await runJob("claude", "", "");
  expect(report).toMatch(new RegExp(`state: stopped.*attempt: "?${ATTEMPT}.*no secret ANTHROPIC_API_KEY`, "s"));
});
