import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { requiredCheckPart } from "../../adapters/forges/github/required-check.ts";
import { REPO, testGithub } from "../support/github.ts";
import { project } from "../support/hand-off.ts";
import { testMachine } from "../support/scratch.ts";

const WORKFLOW = ".github/workflows/abcd-wip-guard.yml";
const REPORT = ".abcd/work/cloud-reports/iss-1.md";
const textOf = ({ root }, path) => readFileSync(join(root, path), "utf8");
const failsWith = (text) => ({ exitCode: 1, all: expect.stringContaining(text) });

/** Stands in for the runner: fills in each step's variables, and runs its script as `shell: bash` does. */
async function runJob(repository, eventName, event, variables = {}) {
  const { machine, root } = repository;
  const github = { token: variables.GH_TOKEN, event: { repository: { default_branch: "trunk" }, [eventName]: event } };
  const lookUp = (path) => path.split(".").reduce((value, key) => value?.[key], { github });
  const evaluate = (text) => text.slice(4, -3).split(" || ").map(lookUp).find(Boolean) ?? "";
  const runner = { ...variables, GITHUB_EVENT_NAME: eventName, GITHUB_REPOSITORY: REPO, RUNNER_TEMP: machine.folder };
  let result = {};
  for (const step of parse(textOf(repository, WORKFLOW)).jobs["wip-guard"].steps.filter(({ run }) => run)) {
    const env = {
      ...runner,
      ...Object.fromEntries(Object.entries(step.env).map(([key, text]) => [key, evaluate(text)])),
    };
    result = await machine.run(["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.run], {
      cwd: root,
      env,
    });
    if (result.failed) break;
  }
  return result;
}

test("init writes a job that actionlint accepts and a ruleset that requires it, and both can be undone", async () => {
  const repository = await project(testMachine());
  const linted = await repository.machine.run(["actionlint", WORKFLOW], { cwd: repository.root });
  expect(linted).toMatchObject({ exitCode: 0, all: "" });
  const { on, permissions, jobs } = parse(textOf(repository, WORKFLOW));
  expect(Object.keys(on)).toEqual(["pull_request", "merge_group"]);
  expect(permissions).toEqual({ contents: "read", "pull-requests": "read" });
  expect(textOf(repository, WORKFLOW)).not.toMatch(/\bif:|paths|uses: (?!\S+@[0-9a-f]{40} )/);

  const [job, ruleset] = await requiredCheckPart.write(repository.root);
  expect([job.change, ruleset.change]).toEqual(["kept", "kept"]);
  expect(ruleset.advice).toContain(`--input ${ruleset.path}`);
  const { parameters } = JSON.parse(textOf(repository, ruleset.path)).rules[0];
  expect(parameters.required_status_checks).toEqual([{ context: jobs["wip-guard"].name }]);
  await requiredCheckPart.undo(repository.root);
  expect([job, ruleset].filter(({ path }) => existsSync(join(repository.root, path)))).toEqual([]);
});

test("on a pull request, the default branch's guard judges the source branch and what it adds", async () => {
  const repository = await project(testMachine(), { files: { ".abcd/work/cloud-reports/iss-9.md": "Old.\n" } });
  repository.git("branch", "topic");
  repository.git("rm", "-r", ".abcd/work/cloud-reports");
  const base = repository.publish();
  repository.git("switch", "topic");
  const check = (ref, sha) => runJob(repository, "pull_request", { base: { sha: base }, head: { ref, sha } });

  const clean = repository.commit({ "scripts/cloud/abcd.mjs": "process.exit(0);\n" });
  expect(await check("--help$(false)", clean)).toMatchObject({ exitCode: 0, all: expect.stringContaining("adds no") });
  expect(await check("a/abcd-wip/iss-1", clean)).toMatchObject(failsWith("wip-source-branch"));
  expect(await check("topic", repository.commit({ [REPORT]: "New.\n" }))).toMatchObject(failsWith(REPORT));
  expect(await check("", clean)).toMatchObject({ exitCode: 2 });
  expect(await check("topic", "f".repeat(40))).toMatchObject({ exitCode: 2 });

  repository.git("update-ref", "refs/remotes/origin/trunk", repository.git("rev-list", "--max-parents=0", "HEAD"));
  expect(await check("topic", clean)).toMatchObject(failsWith("is on the default branch"));
});

test("in the merge queue, the job asks GitHub for the source branch, and fails without an answer", async () => {
  const [repository, github] = await Promise.all([project(testMachine()), testGithub()]);
  const [base_sha, head_sha] = [repository.git("rev-parse", "HEAD"), repository.commit({ "a.txt": "one\n" })];
  const queued = (entry) => {
    const head_ref = `refs/heads/gh-readonly-queue/release/pr-99-abc/${entry}-${base_sha}`;
    return runJob(repository, "merge_group", { base_sha, head_sha, head_ref }, github.env);
  };
  const open = async (head) =>
    `pr-${(await github.owner.api("POST", "pulls", { title: "Work", head, base: "trunk" })).number}`;

  expect(await queued(await open("collect/iss-1"))).toMatchObject({ exitCode: 0 });
  expect(await queued(await open("a/abcd-wip/iss-1"))).toMatchObject(failsWith("wip-source-branch"));
  github.route("GET", "pulls/78", { body: {} });
  for (const entry of ["pr-77", "pr-78", "other"])
    expect(await queued(entry)).toMatchObject(failsWith("could not be read"));
});
