import { BUNDLE_PATH } from "../../../domain/paths.ts";
import { editableText, editUserFile } from "../../working-copy/init-edits.ts";
import {
  type InitPart,
  removeProjectFile,
  type WrittenFile,
  writeProjectFile,
} from "../../working-copy/project-files.ts";

const CI_PATH = ".gitlab-ci.yml";
const JOB_PATH = `.gitlab/abcd-wip-guard.yml`;
const ENTRY = `- local: ${JOB_PATH}`;
const INCLUDE = `include:\n  ${ENTRY}\n`;

/**
 * GitLab requires a whole pipeline, not one job, and prefers a merge request's pipeline to its branch's. A job that made
 * the only such pipeline would let a change merge with the project's own tests red. A pipeline with no stage but `.pre` does
 * not run, so a job in that stage joins those that are there, and makes none.
 */
function jobText(ci: string): string {
  const isAlone =
    ci
      .replaceAll("\r\n", "\n")
      .replace(new RegExp(`^include:\\n  ${ENTRY}$`, "m"), "")
      .replace(/^\s*#.*/gm, "")
      .trim() === "";
  const rules = ["rules:", '  - if: $CI_PIPELINE_SOURCE == "merge_request_event"'];
  const placing = isAlone ? rules : ["stage: .pre", ...rules, "  - if: $CI_COMMIT_BRANCH"];
  return `# Written by \`abcd init\`. Do not edit: run \`abcd init\` to update it.
wip-guard:
${placing.map((line) => `  ${line}\n`).join("")}  image: node:22
  inherit:
    default: [tags]
  timeout: 10m
  variables:
    GIT_DEPTH: "0"
    GIT_STRATEGY: clone
  script:
    - |
      git fetch --quiet origin "+refs/heads/$CI_DEFAULT_BRANCH:refs/abcd/default"
      guard="$(mktemp -d)/abcd.mjs"
      if ! git cat-file blob "refs/abcd/default:${BUNDLE_PATH}" > "$guard"; then
        echo "This check starts once ${BUNDLE_PATH} is on the default branch."
        exit 0
      fi
      node "$guard" wip-guard -- "\${CI_MERGE_REQUEST_SOURCE_BRANCH_NAME:-$CI_COMMIT_REF_NAME}" refs/abcd/default HEAD
`;
}

const HOW_TO_APPLY = `To require the check, a maintainer turns on "Pipelines must succeed" under Settings, Merge requests, and lets no one push to the
default branch under Settings, Repository, Protected branches. If the job is the only one, run \`abcd init\` again when you add others.`;
const AUTO_DEVOPS =
  "A project that has this file does not run Auto DevOps. If yours uses that, add `- template: Auto-DevOps.gitlab-ci.yml` to the list, and run `abcd init` again.";
const HOW_TO_LIFT =
  'If "Pipelines must succeed" is on and the project has no other job, turn it off: nothing could merge.';

/** Undefined where the file has an `include` that is no plain list. */
function withInclude(ci: string): string | undefined {
  const end = ci.includes("\r\n") ? "\r\n" : "\n";
  if (/^(?!\s*#).*\.gitlab\/abcd-wip-guard\.yml/m.test(ci)) return ci;
  if (!/^\uFEFF?["']?include["']?\s*:/m.test(ci))
    return ci + (ci === "" ? "" : ci.endsWith("\n") ? end : end + end) + INCLUDE.replaceAll("\n", end);
  const list = /^\uFEFF?include:[ \t]*(?:#.*)?\r?\n(?:[ \t]*(?:#.*)?\r?\n)*(?=( *)- )/m;
  return list.test(ci) ? ci.replace(list, (head, indent) => head + indent + ENTRY + end) : undefined;
}

/** The required check's job, and the line that includes it. abcd never protects the branch itself. */
export const requiredCheckPart: InitPart = {
  async write(root) {
    const before = await editableText(root, CI_PATH);
    const after = before === undefined ? undefined : withInclude(before);
    const ci: WrittenFile =
      before === undefined || after === undefined
        ? { path: CI_PATH, change: "kept", advice: `Add \`${ENTRY}\` to the list under \`include\` in ${CI_PATH}.` }
        : { ...(await editUserFile(root, CI_PATH, before, after)), advice: before === "" ? AUTO_DEVOPS : undefined };
    return [
      { ...(await writeProjectFile(root, JOB_PATH, jobText(after ?? before ?? "unknown"))), advice: HOW_TO_APPLY },
      ci,
    ];
  },
  undo: async (root) =>
    (await removeProjectFile(root, JOB_PATH)).map((removed) => ({ ...removed, advice: HOW_TO_LIFT })),
};
