import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claudeCodeVariables, installClaudeCode } from "../support/claude-code.ts";
import { HOST, testGithub } from "../support/github.ts";
import { notifyAndWait, project, send } from "../support/hand-off.ts";
import { install, WORKFLOW } from "../support/hosts.ts";
import { fileMachine, writeFiles } from "../support/scratch.ts";
import { fromBrief, scriptedModel } from "../support/scripted-model.ts";
import { condaTool } from "../support/tools.ts";

const machine = fileMachine();
const [act, claude] = [await condaTool("act", "act=0.2.87"), await installClaudeCode()];
const ABCD = "node scripts/cloud/abcd.mjs";
const WORK = 'echo 6 > total.txt && git commit -am "Mend the total" -m "Assisted-by: Test:script"';

// Only these stand in: GitHub itself, the action that installs Node, and the download of Claude Code, whose real program is on PATH.
install(machine, { npm: "#!/bin/sh\n" });
symlinkSync(claude, join(machine.folder, "bin/claude"));
const setUpNode = join(machine.folder, "setup-node");
writeFiles(setUpNode, {
  "action.yml": "name: node\nruns:\n  using: composite\n  steps:\n    - run: node --version\n      shell: sh\n",
});

/** Sends iss-1, runs the job that was dispatched under the real act, and waits for the hand-off to end. */
async function handOff(turns, secrets = ["ANTHROPIC_API_KEY=dummy"]) {
  const [model, github] = [await scriptedModel(turns), await testGithub()];
  const repository = await project(machine, {
    config: { connectors: { actions: { kind: "github-actions", agent: "claude" } } },
  });
  const runner = machine.clone(repository.origin);
  for (const checkout of [repository, runner]) github.adopt(checkout);
  github.route("GET", WORKFLOW, { body: { state: "active" } });
  github.route("POST", `${WORKFLOW}/dispatches`, {
    body: { workflow_run_id: 77, html_url: "https://github.example/runs/77" },
  });
  await send(repository);

  const { inputs } = github.requests.find(({ path }) => path.endsWith("/dispatches")).body;
  const [event, file] = [`${repository.origin}-event.json`, ".github/workflows/abcd-actions.yml"];
  writeFiles("/", { [event]: JSON.stringify({ inputs }) });
  const { ANTHROPIC_API_KEY: _, ...variables } = claudeCodeVariables(machine, model);
  const job = await machine.run(
    [
      ...[
        act,
        "workflow_dispatch",
        "-W",
        file,
        "-e",
        event,
        "--actor",
        "collaborator",
        "-P",
        "ubuntu-24.04=-self-hosted",
      ],
      ...[...secrets, "GITHUB_TOKEN=as-actions"].flatMap((secret) => ["-s", secret]),
      ...["--no-cache-server", "--container-daemon-socket", "-", "--action-offline-mode", "--github-instance", HOST],
      ...[
        "--local-repository",
        `${/actions\/setup-node@\w+/.exec(repository.git("show", `HEAD:${file}`))}=${setUpNode}`,
      ],
    ],
    { cwd: runner.root, env: { ACT_DISABLE_VERSION_CHECK: "1", ...variables } },
  );
  return { job, repository, row: (await notifyAndWait(repository)).json };
}

test("the workflow takes an item from dispatch to passed, as the person who dispatched", async () => {
  const { job, repository, row } = await handOff([
    fromBrief("begin"),
    { run: WORK },
    { run: `${ABCD} hand-back --state handed-back --did Mended.` },
  ]);
  expect([job.exitCode, row.state], job.all).toEqual([0, "passed"]);
  expect(job.all).toMatch(/abcd usage::usd=[\d.]+ input_tokens=\d+/);
  expect(repository.git("log", "--format=%ae", "trunk..collect/iss-1")).toMatch(
    /^\d+\+collaborator@users\.noreply\.github\.com$/,
  );
});

test("an agent that dies is handed back by the job, with its commits", async () => {
  const { job, row, repository } = await handOff([fromBrief("begin"), { run: `${WORK} && kill -9 $PPID` }]);
  expect([job.exitCode, row.state, row.report?.summary], job.all).toEqual([
    1,
    "stopped",
    expect.stringContaining("agent: failure"),
  ]);
  expect(repository.originGit("show", "actions/abcd-wip/iss-1:total.txt")).toBe("6");
});

test("with no secret, the report names it", async () => {
  const { job, row } = await handOff([], []);
  expect([job.exitCode, row.state, row.needs], job.all).toEqual([
    1,
    "stopped",
    expect.stringContaining("gh secret set ANTHROPIC_API_KEY"),
  ]);
});
