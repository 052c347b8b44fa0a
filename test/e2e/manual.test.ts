import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporalOf } from "../support/drain.ts";
import { testGithub } from "../support/github.ts";
import { localAgent } from "../support/hand-off.ts";
import { cliPath, testMachine, writeFiles } from "../support/scratch.ts";
import { projectRoot } from "../support/tools.ts";

const WORK = `echo done >"$ABCD_ITEM.txt"
case $ABCD_ITEM in iss-*) abcd resolve "$ABCD_ITEM" Mended.;; esac
git add -A
git commit -m "Mend it" -m "Assisted-by: Test:script"
abcd hand-back --state handed-back --did Mended.`;

/** The commands in a page between two headings, each with the output that the page shows for it. */
function stepsIn(page, from, to) {
  const text = readFileSync(join(projectRoot, page), "utf8");
  const blocks = text.slice(text.indexOf(from), text.indexOf(to)).matchAll(/^```(sh|console)\n(.*?)\n```/gms);
  return [...blocks].flatMap(([, kind, block]) =>
    (kind === "sh" ? block.split("\n") : block.split(/^\$ /m).slice(1)).map((step) => {
      const [command, ...shown] = step.split("\n");
      return { command, shown };
    }),
  );
}

/** A repository that has never seen abcd, on a computer with `abcd` on PATH, and a script under the name of an agent. */
function newcomer() {
  const machine = testMachine();
  const [agent] = localAgent(machine, WORK).here.agent;
  writeFiles(machine.folder, {
    "bin/abcd": `#!/bin/sh\nexec node '${cliPath}' "$@"\n`,
    "bin/codex": `#!/bin/sh\ntest "$1" != exec || exec '${agent}'\n`,
  });
  machine.env.PATH = `${join(machine.folder, "bin")}:${machine.env.PATH}`;
  return machine.repository({ Makefile: "test:\n\ttrue\n" });
}

const withoutIds = (text) => text.replace(/[0-9a-f]{12,}/g, "<id>");

async function type({ machine, root }, { command, shown }) {
  const { exitCode, all } = await machine.run(["sh", "-c", command], { cwd: root });
  expect(exitCode, `${command}\n${all}`).toBe(0);
  // This project has no test files.
  for (const line of shown.filter((each) => !/^…|test\//.test(each.trim())))
    expect(withoutIds(all)).toContain(withoutIds(line));
}

test("the README's night and morning run as written, and print what it shows", async () => {
  const repository = newcomer();
  for (const step of stepsIn("README.md", "## A night and a morning", "## What it adds")) {
    if (step.command === "abcd") {
      const { workflow } = await temporalOf(repository.machine);
      const running = async () => (await workflow.count("ExecutionStatus = 'Running'")).count;
      await expect.poll(running, { timeout: 200_000, interval: 1000 }).toBe(0);
    }
    await type(repository, step);
  }
  expect(repository.originGit("ls-tree", "--name-only", "trunk").match(/^iss-\d+\.txt$/gm)).toHaveLength(3);
});

test("the first hand-off runs as written", async () => {
  const [repository, github] = [newcomer(), await testGithub()];
  github.adopt(repository);
  await github.owner.issue("The total is wrong");
  for (const step of stepsIn("docs/first-hand-off.md", "## Set up", "## If it did not pass"))
    await type(repository, step);
  expect(readFileSync(join(repository.root, "gh-1.txt"), "utf8")).toBe("done\n");
});
