import { BUNDLE_PATH } from "../../../domain/paths.ts";
import { type InitPart, removeProjectFile, writeProjectFile } from "../../working-copy/project-files.ts";

/** The job's name, which is also the name of its check. */
const CHECK_NAME = "wip-guard";

const expression = (text: string): string => `\${{ ${text} }}`;

// The job has no `if` and the triggers no filter: a skipped job counts as passed, and a filtered one never reports.
// A branch's name is a stranger's text, so it reaches the shell only as a variable.
const WORKFLOW = `# Written by \`abcd init\`. Do not edit: run \`abcd init\` to update it.
name: ${CHECK_NAME}

on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions:
  contents: read
  pull-requests: read

jobs:
  ${CHECK_NAME}:
    name: ${CHECK_NAME}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Take the guard from the default branch
        shell: bash
        env:
          DEFAULT_BRANCH: ${expression("github.event.repository.default_branch")}
        run: |
          if ! git cat-file blob "refs/remotes/origin/$DEFAULT_BRANCH:${BUNDLE_PATH}" > "$RUNNER_TEMP/abcd.mjs"; then
            echo "::error::This check fails until ${BUNDLE_PATH} is on the default branch."
            exit 1
          fi
      - name: Refuse work in progress and cloud reports
        shell: bash
        env:
          SOURCE_REF: ${expression("github.event.pull_request.head.ref")}
          QUEUE_REF: ${expression("github.event.merge_group.head_ref")}
          BASE_SHA: ${expression("github.event.pull_request.base.sha || github.event.merge_group.base_sha")}
          HEAD_SHA: ${expression("github.event.pull_request.head.sha || github.event.merge_group.head_sha")}
          GH_TOKEN: ${expression("github.token")}
        run: |
          if [ "$GITHUB_EVENT_NAME" = merge_group ]; then
            if ! [[ "$QUEUE_REF" =~ /pr-([0-9]+)-[0-9a-f]+$ ]] ||
              ! SOURCE_REF=$(gh api "repos/$GITHUB_REPOSITORY/pulls/\${BASH_REMATCH[1]}" --jq '.head.ref // empty') ||
              [ -z "$SOURCE_REF" ]; then
              echo "::error::The source branch of the queued pull request could not be read."
              exit 1
            fi
          fi
          node "$RUNNER_TEMP/abcd.mjs" wip-guard -- "$SOURCE_REF" "$BASE_SHA" "$HEAD_SHA"
`;

const WORKFLOW_PATH = `.github/workflows/abcd-${CHECK_NAME}.yml`;
const RULESET_PATH = `.abcd/work/rulesets/${CHECK_NAME}.json`;
const RULESET_NAME = `abcd ${CHECK_NAME}`;

// Spelt out, because Prettier would rejoin the short list that JSON.stringify breaks.
const RULESET = `{
  "name": "${RULESET_NAME}",
  "target": "branch",
  "enforcement": "active",
  "bypass_actors": [],
  "conditions": {
    "ref_name": {
      "include": ["~DEFAULT_BRANCH"],
      "exclude": []
    }
  },
  "rules": [
    {
      "type": "required_status_checks",
      "parameters": {
        "strict_required_status_checks_policy": false,
        "required_status_checks": [{ "context": "${CHECK_NAME}" }]
      }
    }
  ]
}
`;

const HOW_TO_APPLY = `On GitHub, an administrator can make this check required once ${WORKFLOW_PATH} is on the default branch:
  gh api --method POST 'repos/{owner}/{repo}/rulesets' --input ${RULESET_PATH}`;
const HOW_TO_LIFT = `If the ruleset "${RULESET_NAME}" was applied, delete it on GitHub first: without the job, nothing can merge.`;

/** The required check's job, and the ruleset that requires it. abcd never applies the ruleset itself. */
export const requiredCheckPart: InitPart = {
  write: async (root) => [
    await writeProjectFile(root, WORKFLOW_PATH, WORKFLOW),
    { ...(await writeProjectFile(root, RULESET_PATH, RULESET)), advice: HOW_TO_APPLY },
  ],
  undo: async (root) => [
    ...(await removeProjectFile(root, WORKFLOW_PATH)),
    ...(await removeProjectFile(root, RULESET_PATH)).map((removed) => ({ ...removed, advice: HOW_TO_LIFT })),
  ],
};
