import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { requiredCheckPart as gitea } from "../../../adapters/forges/gitea/required-check.ts";
import { requiredCheckPart as gitlab } from "../../../adapters/forges/gitlab/required-check.ts";
import { readEdits, undoEdits } from "../../../adapters/working-copy/init-edits.ts";
import { fileMachine } from "../../support/scratch.ts";
import { projectRoot } from "../../support/tools.ts";

const machine = fileMachine();
const JOB = ".gitlab/abcd-wip-guard.yml";
const JOINING = { stage: ".pre", rules: [expect.anything(), { if: "$CI_COMMIT_BRANCH" }] };
const textOf = ({ root }, path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : undefined);

test.each([
  [[], ".gitea"],
  [[".github"], ".github"],
  [[".github", ".gitea"], ".gitea"],
  [[".gitea", ".forgejo"], ".forgejo"],
])("with workflows in %j, Gitea's check goes where the server looks: %s", async (folders, expected) => {
  const { root } = machine.repository(Object.fromEntries(folders.map((folder) => [`${folder}/workflows/ci.yml`, ""])));
  const path = `${expected}/workflows/abcd-wip-guard.yml`;
  expect(await gitea.write(root)).toMatchObject([
    { path, change: "created", advice: expect.stringContaining("Status Check") },
  ]);
  expect(await gitea.undo(root)).toMatchObject([{ path, change: "removed" }]);
});

test.each([
  ["no file", undefined, { rules: [expect.anything()] }],
  ["jobs on branches", "test:\n  script: make", JOINING],
  ["CRLF and a mark", "\uFEFFtest:\r\n  script: make\r\n# no merge_requests\r\n", JOINING],
  ["jobs on merge requests", "test:\n  script: make\n  only: [merge_requests]\n", JOINING],
  ["a list of includes", "include: # ours\n\n    - local: a.yml\ntest:\n  script: make\n", JOINING],
  ["a list at the margin", "include:\r\n- a.yml\r\n", JOINING],
])(
  "with %s, GitLab's job joins the pipelines that are there, once, and can be undone",
  async (_name, before, placing) => {
    const repository = machine.repository(before ? { ".gitlab-ci.yml": before } : undefined);
    await gitlab.write(repository.root);
    const { include: earlier = [], ...jobs } = parse(before ?? "{}");
    expect(parse(textOf(repository, ".gitlab-ci.yml"))).toEqual({ ...jobs, include: [{ local: JOB }, ...earlier] });
    const { stage, rules } = parse(textOf(repository, JOB))["wip-guard"];
    expect({ stage, rules }).toEqual(placing);
    expect((await gitlab.write(repository.root)).map(({ change }) => change)).toEqual(["kept", "kept"]);
    await gitlab.undo(repository.root);
    await undoEdits(repository.root, await readEdits(repository.root));
    expect([textOf(repository, ".gitlab-ci.yml"), textOf(repository, JOB)]).toEqual([before, undefined]);
  },
);

test("an include that is no plain list is left to the person", async () => {
  const { root } = machine.repository({ ".gitlab-ci.yml": "include: a.yml\n" });
  expect((await gitlab.write(root))[1]).toMatchObject({ change: "kept", advice: expect.stringContaining(JOB) });
});

test("GitLab's job judges the source branch and what it adds, with the default branch's guard", async () => {
  const repository = machine.repository({
    "scripts/cloud/abcd.mjs": readFileSync(join(projectRoot, "dist/cloud/abcd.mjs")),
  });
  await gitlab.write(repository.root);
  const [script] = parse(textOf(repository, JOB))["wip-guard"].script;
  const run = async (variables) => {
    const env = { CI_DEFAULT_BRANCH: "trunk", CI_COMMIT_REF_NAME: "topic", TMPDIR: machine.folder, ...variables };
    return (await machine.run(["sh", "-ec", script], { cwd: repository.root, env })).exitCode;
  };
  repository.commit({ "scripts/cloud/abcd.mjs": "" });
  expect([await run({}), await run({ CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: "claude/abcd-wip/iss-1" })]).toEqual([0, 1]);
  repository.commit({ ".abcd/work/cloud-reports/iss-1.md": "A report.\n" });
  expect(await run({})).toBe(1);
});
