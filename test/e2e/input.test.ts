import { expect, test } from "vitest";
import { cliPath, testMachine } from "../support/scratch.ts";

/** More than any limit, yet not endless, so that a verb with no limit fails the test and spares the machine. */
const FLOOD = "yes | head -c 120000000";

test.each([
  ["capture -", 16],
  ["checklist write -", 16],
  ["post pr-comment 1 --body-file -", 16],
  ["hand-back --state stopped --did-file -", 16],
  ["scan -", 100],
  ["embargo check --file -", 100],
])("abcd %s stops reading at %i MiB", async (verb, limit) => {
  const { machine, root } = testMachine().repository();
  const script = `(${FLOOD} && echo "all was read" >&2) | "$0" "$1" ${verb} --json`;
  const result = await machine.run(["sh", "-c", script, process.execPath, cliPath], { cwd: root });
  expect(result.stderr).not.toContain("all was read");
  expect([result.exitCode, JSON.parse(result.stdout).error]).toMatchObject([
    2,
    { code: "input-too-large", message: expect.stringContaining(`standard input: it is over ${limit} MiB`) },
  ]);
});

test("a named file has the same limit, and one that is missing is named", async () => {
  const repository = testMachine().repository();
  await repository.machine.run(["sh", "-c", "yes | head -c 16777217 > big"], { cwd: repository.root });
  const errorOf = async (file) => (await repository.abcd(["checklist", "write", file, "--json"])).json.error;
  expect((await errorOf("big")).message).toContain("big: it is over 16 MiB");
  expect((await errorOf("none")).code).toBe("file-unreadable");
});
