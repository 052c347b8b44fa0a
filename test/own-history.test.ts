import { expect, test } from "vitest";
import { readCommits } from "../adapters/git/commits.ts";
import { resolveCommit } from "../adapters/git/history.ts";
import { scanCommits } from "../adapters/scan/commits.ts";
import { isHigh } from "../domain/scan/finding.ts";
import { testMachine } from "./support/scratch.ts";
import { projectRoot } from "./support/tools.ts";

test("this project's own history and lock file give no HIGH finding", async () => {
  const tip = await resolveCommit(projectRoot, "HEAD");
  const commits = await readCommits(projectRoot, [tip]);
  expect(commits.flatMap(({ paths }) => paths)).toContain("package-lock.json");
  expect((await scanCommits(projectRoot, commits, { tip, allow: [] })).filter(isHigh)).toEqual([]);
  expect(await testMachine().abcd(["scan", `${projectRoot}package-lock.json`])).toMatchObject({ exitCode: 0 });
});
