import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { endProcess, isRunning, recordOrEnd, startDetached } from "../../../adapters/system/processes.ts";
import { testMachine } from "../../support/scratch.ts";

test("a process goes on once it is recorded, and is ended if it cannot be", async () => {
  const { folder, env } = testMachine();
  const options = { cwd: folder, env, log: join(folder, "log") };
  const { process: known, exited } = await startDetached(["tail", "-f", "/dev/null"], options);
  onTestFinished(() => endProcess(known, 1000));

  await recordOrEnd(known, async () => {});
  expect(await isRunning(known)).toBe(true);
  await expect(recordOrEnd(known, () => Promise.reject(new Error("ENOSPC")))).rejects.toThrow("ENOSPC");
  expect(await exited).toBeUndefined();
});
