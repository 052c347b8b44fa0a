import * as z from "zod";
import { BUNDLE_PATH } from "../../../domain/paths.ts";
import { sessionTitle } from "../launch-once.ts";
import { AGENT_COMMANDS } from "../local/agents.ts";

export const Settings = z.object({
  agent: z.enum(["claude", "codex"]).describe("The agent that the workflow installs and runs."),
});
export type Agent = z.infer<typeof Settings>["agent"];

interface Preset {
  readonly npmPackage: string;
  /** The repository secret that holds the API key. */
  readonly secret: string;
  /** The variable in which the agent looks for that key. */
  readonly variable: string;
  readonly command: readonly string[];
}

export const PRESETS: Readonly<Record<Agent, Preset>> = {
  claude: {
    npmPackage: "@anthropic-ai/claude-code@2.1.358",
    secret: "ANTHROPIC_API_KEY",
    variable: "ANTHROPIC_API_KEY",
    command: [...AGENT_COMMANDS.claude, "--max-budget-usd", '"$MAX_USD"'],
  },
  codex: {
    npmPackage: "@openai/codex@0.177.3",
    secret: "OPENAI_API_KEY",
    variable: "CODEX_API_KEY",
    command: AGENT_COMMANDS.codex,
  },
};

/** No session spends more, where its agent can keep to a sum. */
export const MOST_USD = 20;
export const CAP_INPUT = "max_usd";
/** The title of the run's annotation that holds its usage. */
export const USAGE_NOTICE = "abcd usage";
export const WORKFLOWS_FOLDER = ".github/workflows";
/** Holds `abcd-<connector>`. Only this workflow sets it, so no other job counts as a session. */
export const SESSION_MARKER = "ABCD_ACTIONS_SESSION";
export const HEADER = "# Written by `abcd init`. Remove this line to keep your own edits.";

export function workflowFile(connector: string): string {
  return `abcd-${connector}.yml`;
}

export function workflowPath(connector: string): string {
  return `${WORKFLOWS_FOLDER}/${workflowFile(connector)}`;
}

function actionsExpression(path: string): string {
  return `\${{ ${path} }}`;
}

/** No scalar is quoted, so Prettier leaves the text alone whichever quotes a repository prefers. */
export function workflowText(connector: string, agent: Agent): string {
  const { npmPackage, secret, variable, command } = PRESETS[agent];
  return `${HEADER}
name: abcd-${connector}
run-name: ${sessionTitle({ item: actionsExpression("inputs.item"), attempt: actionsExpression("inputs.attempt") })}

on:
  workflow_dispatch:
    inputs:
      item:
        description: The work item
        type: string
        required: true
      attempt:
        description: The id of this attempt
        type: string
        required: true
      brief:
        description: What the agent is told
        type: string
        required: true
      ${CAP_INPUT}:
        description: The most that the agent may spend, in US dollars
        type: string

permissions:
  contents: write
  issues: write

jobs:
  session:
    runs-on: ubuntu-24.04
    timeout-minutes: 360
    env:
      ${SESSION_MARKER}: abcd-${connector}
      ABCD_ITEM: ${actionsExpression("inputs.item")}
      ABCD_ATTEMPT: ${actionsExpression("inputs.attempt")}
      GH_TOKEN: ${actionsExpression("github.token")}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          fetch-depth: 0
          submodules: recursive
      - uses: actions/setup-node@53b83947a5a98c8d113130e565377fae1a50d02f # v6.3.0
        with:
          node-version: 22
          package-manager-cache: false
      - name: Check the key
        id: key
        env:
          HAS_KEY: ${actionsExpression(`secrets.${secret} != ''`)}
        run: |
          if [ "$HAS_KEY" != true ]; then
            echo "::error::The repository has no secret ${secret}."
            exit 1
          fi
      - name: Install the agent
        id: install
        timeout-minutes: 10
        run: npm install --global ${npmPackage}
      - name: Set up
        id: setup
        timeout-minutes: 30
        run: node ${BUNDLE_PATH} setup --connector ${connector}
      - name: Run the agent
        id: agent
        # Short of the job's limit, which leaves time to hand back.
        timeout-minutes: 300
        env:
          BRIEF: ${actionsExpression("inputs.brief")}
          ${variable}: ${actionsExpression(`secrets.${secret}`)}
          MAX_USD: ${actionsExpression(`inputs.${CAP_INPUT} || ${MOST_USD}`)}
        run: |
          set -o pipefail
          printenv BRIEF | ${command.join(" ")} | tee "$RUNNER_TEMP/agent.log"
      - name: Note what the agent used
        if: always()
        run: |
          echo "::notice title=${USAGE_NOTICE}::$(node ${BUNDLE_PATH} usage "$RUNNER_TEMP/agent.log")"
      - name: Hand back, unless the agent did
        if: always()
        env:
          KEY: ${actionsExpression("steps.key.outcome")}
          INSTALL: ${actionsExpression("steps.install.outcome")}
          SETUP: ${actionsExpression("steps.setup.outcome")}
          AGENT: ${actionsExpression("steps.agent.outcome")}
        run: |
          why="The job ended with no report (install: $INSTALL, setup: $SETUP, agent: $AGENT)."
          needs="Read the log of run $GITHUB_RUN_ID."
          if [ "$KEY" = failure ]; then
            why="The repository has no secret ${secret}, so the agent never ran."
            needs="Add it with gh secret set ${secret}, then retry."
          fi
          node ${BUNDLE_PATH} hand-back --unless-reported --state stopped \\
            --item "$ABCD_ITEM" --connector ${connector} --attempt "$ABCD_ATTEMPT" \\
            --did "$why" --needs "$needs"
`;
}
