import { existsSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { runPreflight } from "../../../adapters/gates/preflight.ts";
import { openCheckout } from "../../../adapters/git/checkout.ts";
import { inScope } from "../../../adapters/system/scope.ts";
import { Config } from "../../../domain/config.ts";
import { testMachine } from "../../support/scratch.ts";

test.each([
  ["across a sleep runs again, and is no failure", 3_600_000, "passed"],
  ["while the computer is awake is a failure", 0, "gate-failed"],
])("a gate that fails %s", async (_, sleptMs, expected) => {
  const machine = testMachine();
  const repository = machine.repository();
  const [first, wake] = [join(machine.folder, "first"), join(machine.folder, "wake")];
  writeFileSync(first, "");
  execaSync("mkfifo", [wake]);
  vi.stubEnv("ABCD_HOME", machine.home);
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers().unstubAllEnvs());
  const failOnce = `if rm '${first}'; then cat '${wake}'; exit 1; fi`;
  const commit = repository.git("rev-parse", "HEAD");
  const said = [];

  const ending = inScope({ environment: machine.env }, async () =>
    runPreflight({
      checkout: await openCheckout(repository.root),
      config: Config.parse({ version: 1, sandbox: "off", gates: [{ name: "once", run: failOnce }] }),
      commit,
      base: commit,
      clone: join(machine.home, "clone"),
      clones: machine.home,
      logs: join(machine.home, "logs"),
      next: "",
      say: (text) => void said.push(text),
    }),
  ).then(
    () => "passed",
    (error) => error.reason.code,
  );
  await expect.poll(() => existsSync(join(machine.home, "gate-process.json"))).toBe(true);
  vi.setSystemTime(Date.now() + sleptMs);
  await writeFile(wake, "");
  expect([await ending, said.join().includes("slept")]).toEqual([expected, sleptMs > 0]);
});
