import type { Piece } from "../scaffold/piece.ts";
import { removeProjectFile, writeProjectFile } from "../scaffold/write.ts";
import { CHECK_NAME, WORKFLOW } from "./workflow.ts";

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

const HOW_TO_APPLY = `Once ${WORKFLOW_PATH} is on the default branch, an administrator can make its check required:
  gh api --method POST 'repos/{owner}/{repo}/rulesets' --input ${RULESET_PATH}`;
const HOW_TO_LIFT = `If the ruleset "${RULESET_NAME}" was applied, delete it on GitHub first: without the job, nothing can merge.`;

/** The required check's job, and the ruleset that requires it. abcd never applies the ruleset itself. */
export const wipGuardPiece: Piece = {
  write: async (root) => [
    await writeProjectFile(root, WORKFLOW_PATH, WORKFLOW),
    { ...(await writeProjectFile(root, RULESET_PATH, RULESET)), advice: HOW_TO_APPLY },
  ],
  undo: async (root) => [
    ...(await removeProjectFile(root, WORKFLOW_PATH)),
    ...(await removeProjectFile(root, RULESET_PATH)).map((removed) => ({ ...removed, advice: HOW_TO_LIFT })),
  ],
};
