import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { testMachine } from "../support/scratch.ts";

test("the demo shows each step up to the default branch, as whichever user runs the tests, and leaves nothing behind", async () => {
  const machine = testMachine();
  const scratch = join(machine.folder, "scratch");
  mkdirSync(scratch);
  execaSync("chmod", ["a+x", machine.folder]);
  const demo = await machine.abcd(["demo"], { keepRoot: true, env: { TMPDIR: scratch } });
  expect(demo.exitCode, demo.all).toBe(0);
  expect(demo.stdout).toMatch(
    /fails: 5 == 6[\s\S]*a script, not a model[\s\S]*State +working[\s\S]*State +passed[\s\S]*\+ +for \(let i = 0[\s\S]*Landed 1 of 1/,
  );
  expect(readdirSync(scratch)).toEqual([]);
  const left = execaSync("ps", ["-A", "-ww", "e", "-o", "args="])
    .stdout.split("\n")
    .filter((line) => line.includes(scratch));
  expect(left).toEqual([]);
});
