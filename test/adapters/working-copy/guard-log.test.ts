import { appendFileSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lastGuardCodes, logDecision } from "../../../adapters/working-copy/guard-log.ts";
import { ALLOW, unjudged } from "../../../domain/guard/verdict.ts";
import { testMachine } from "../../support/scratch.ts";

test("the log keeps two bounded files, and gives the last few codes", async () => {
  const { folder } = testMachine();
  const logs = join(folder, ".abcd/.work.local/cloud");
  mkdirSync(logs, { recursive: true });
  for (let round = 0; round < 3; round++) {
    appendFileSync(join(logs, "guard.log"), "2026-01-01T00:00:00Z tool allowed\n".repeat(1850));
    for (let count = 0; count < 80; count++) await logDecision(folder, "tool", ALLOW);
  }
  expect(readdirSync(logs)).toEqual(["guard.log", "guard.log.1"]);
  for (const name of readdirSync(logs)) expect(statSync(join(logs, name)).size).toBeLessThan(70 * 1024);
  for (let count = 0; count < 9; count++) await logDecision(folder, "stop", unjudged("of a test"));
  expect(await lastGuardCodes(folder)).toEqual(Array(5).fill("guard-unjudged"));
});
