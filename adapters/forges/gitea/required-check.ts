import { join } from "node:path";
import { BUNDLE_PATH } from "../../../domain/paths.ts";
import { namesIn } from "../../system/files.ts";
import { type InitPart, removeProjectFile, writeProjectFile } from "../../working-copy/project-files.ts";

const CHECK_NAME = "wip-guard";
const FILE = `abcd-${CHECK_NAME}.yml`;
/** A server reads only the first of these that exists, so a new folder would turn the repository's own workflows off. */
const FOLDERS = [".forgejo/workflows", ".gitea/workflows", ".github/workflows"];

const expression = (text: string): string => `\${{ ${text} }}`;

// It uses no action, since a server of one's own may have no way to github.com, where actions come from.
// A branch's name is a stranger's text, so it reaches the shell only as a variable.
const WORKFLOW = `# Written by \`abcd init\`. Do not edit: run \`abcd init\` to update it.
name: ${CHECK_NAME}

on:
  pull_request:
    types: [opened, synchronize, reopened, edited]

jobs:
  ${CHECK_NAME}:
    name: ${CHECK_NAME}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - name: Refuse work in progress and cloud reports
        shell: bash
        env:
          DEFAULT_BRANCH: ${expression("github.event.repository.default_branch")}
          NUMBER: ${expression("github.event.pull_request.number")}
          SOURCE_REF: ${expression("github.event.pull_request.head.ref")}
          BASE_SHA: ${expression("github.event.pull_request.base.sha")}
          HEAD_SHA: ${expression("github.event.pull_request.head.sha")}
          TOKEN: ${expression("github.token")}
        run: |
          cd "$(mktemp -d)"
          git init --quiet
          login=$(printf 'job:%s' "$TOKEN" | base64 | tr -d '\\n')
          git -c "http.extraHeader=Authorization: Basic $login" fetch --quiet "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git" \\
            "+refs/heads/*:refs/remotes/origin/*" "+refs/pull/$NUMBER/head:refs/remotes/pull"
          if ! git cat-file blob "refs/remotes/origin/$DEFAULT_BRANCH:${BUNDLE_PATH}" > abcd.mjs; then
            echo "::error::This check fails until ${BUNDLE_PATH} is on the default branch."
            exit 1
          fi
          node abcd.mjs wip-guard -- "$SOURCE_REF" "$BASE_SHA" "$HEAD_SHA"
`;

const STATUS = `${CHECK_NAME} / ${CHECK_NAME} (pull_request)`;
const HOW_TO_APPLY = `The check needs Actions, and a runner with the label ubuntu-latest. To require it, an administrator opens Settings, Branches,
adds a rule for the default branch, turns on "Enable Status Check", and gives this pattern: ${STATUS}`;
const HOW_TO_LIFT = `If a branch rule requires "${STATUS}", take that out first: without the job, nothing can merge.`;

/** The required check's job. abcd never protects the branch itself. */
export const requiredCheckPart: InitPart = {
  async write(root) {
    const names = await Promise.all(FOLDERS.map((folder) => namesIn(join(root, folder))));
    const folder = FOLDERS.find((_, index) => names[index]?.length) ?? ".gitea/workflows";
    return [{ ...(await writeProjectFile(root, `${folder}/${FILE}`, WORKFLOW)), advice: HOW_TO_APPLY }];
  },
  async undo(root) {
    const removed = await Promise.all(FOLDERS.map((folder) => removeProjectFile(root, `${folder}/${FILE}`)));
    return removed.flat().map((file) => ({ ...file, advice: HOW_TO_LIFT }));
  },
};
