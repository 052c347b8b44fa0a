import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Config } from "../../domain/config.ts";
import { testGates } from "../../domain/evidence/tests.ts";
import type { CommitId } from "../../domain/ids.ts";
import type { Checkout } from "../git/checkout.ts";
import { cloneAt } from "../git/clone.ts";
import { removeFolder } from "../system/files.ts";
import { endLeftoverCommand, runLogged } from "../system/run-logged.ts";
import { type GateClone, gateProcessFile, prepareGateClone, stepsOf } from "./gate-clone.ts";
import { findSandbox } from "./sandbox.ts";
import { whenGatesAreIdle } from "./turns.ts";

export interface TestRun {
  readonly checkout: Checkout;
  readonly config: Config;
  readonly clones: string;
  readonly commit: CommitId;
  /** Has the output of the step that ran last. */
  readonly log: string;
}

export type TestResult = "pass" | "fail" | "unprepared";

const MAX_RUNS_ACROSS_SLEEP = 3;

/** Runs the test gates on a commit, as a preflight would, after the gates before them, which may build. It mints no receipt. */
export async function runTests({ checkout, config, clones, commit, log }: TestRun): Promise<TestResult> {
  const tests = testGates(config.gates);
  const gates = config.gates.slice(0, config.gates.findLastIndex((gate) => tests.includes(gate)) + 1);
  const setting = { checkout, clones, sandbox: await findSandbox(config) };
  const folder = join(clones, "preflight", "evidence");
  await mkdir(dirname(log), { recursive: true, mode: 0o700 });

  async function runOnce(): Promise<{ result: TestResult; hasSlept: boolean }> {
    await endLeftoverCommand(gateProcessFile());
    await cloneAt(checkout, folder, commit);
    const clone = await prepareGateClone(setting, folder);
    return runSteps(clone).finally(clone.close);
  }

  async function runSteps(clone: GateClone): Promise<{ result: TestResult; hasSlept: boolean }> {
    let hasSlept = false;
    for (const [index, step] of stepsOf({ ...config, gates }).entries()) {
      const { failure, sleptThrough } = await runLogged(step, clone, log);
      hasSlept ||= sleptThrough;
      const gate = gates[index - (config.prepare ? 1 : 0)];
      if (failure && (!gate || tests.includes(gate))) return { result: gate ? "fail" : "unprepared", hasSlept };
    }
    return { result: "pass", hasSlept };
  }

  for (let run = 1; ; run++) {
    const { result, hasSlept } = await whenGatesAreIdle(() => runOnce().finally(() => removeFolder(folder)));
    if (result === "pass" || !hasSlept || run === MAX_RUNS_ACROSS_SLEEP) return result;
  }
}
