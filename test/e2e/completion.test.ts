import { expect, test } from "vitest";
import { issue } from "../support/records.ts";
import { cliPath, fileMachine, writeFiles } from "../support/scratch.ts";

const machine = fileMachine();
const repository = machine.repository({ ...issue(41), ...issue(42, { state: "resolved" }) });

test.each([
  [["re"], ["resolve", "ready", "reserve", "release", "retry", "review"]],
  [
    ["post", "issue-"],
    ["issue-comment", "issue-create"],
  ],
  [["wait", "--t"], ["--timeout"]],
  [["list", "--state", "pa"], ["passed"]],
  [
    ["server", "st"],
    ["start", "stop", "status"],
  ],
  [["send", "--note", "a note", ""], ["iss-41"]],
  [["scan", ""], []],
])("%j completes to %j", async (words, expected) => {
  const { stdout } = await repository.abcd(["completion", "bash", "--", ...words]);
  expect(stdout.match(/^[^\t\n]+/gm) ?? []).toEqual(expected);
});

test("bash completes through the script", async () => {
  writeFiles(machine.folder, { "bin/abcd": `#!/bin/sh\nexec node '${cliPath}' "$@"\n` });
  const script = 'eval "$(abcd completion bash)"; COMP_WORDS=(abcd show iss-); COMP_CWORD=2; _abcd; echo "$COMPREPLY"';
  const env = { PATH: `${machine.folder}/bin:${machine.env.PATH}` };
  expect((await machine.run(["bash", "-c", script], { cwd: repository.root, env })).all).toBe("iss-41");
});

test("a mistyped verb or id gets a suggestion", async () => {
  expect((await repository.abcd(["lsit"])).stderr).toContain("Did you mean list?");
  expect((await repository.abcd(["show", "iss-14"])).stderr).toContain("Did you mean iss-41?");
});
