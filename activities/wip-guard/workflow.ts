import { BUNDLE_PATH } from "../../domain/paths.ts";

/** The job's name, which is also the name of its check. */
export const CHECK_NAME = "wip-guard";

const expression = (text: string): string => `\${{ ${text} }}`;

// The job has no `if` and the triggers no filter: a skipped job counts as passed, and a filtered one never reports.
// A branch's name is a stranger's text, so it reaches the shell only as a variable.
export const WORKFLOW = `# Written by \`abcd init\`. Do not edit: run \`abcd init\` to update it.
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
