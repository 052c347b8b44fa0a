import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Config, Gate } from "../../domain/config.ts";
import { gateEnvironment } from "../../domain/gate-environment.ts";
import type { CommitId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import type { Checkout } from "../git/checkout.ts";
import { checkOutSubmodules, cloneAt, removeFolder } from "../git/clone.ts";
import { homePath } from "../home/home.ts";
import { readPersonalSettings } from "../project/personal.ts";
import { hasCode } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { logTail } from "../system/log-tail.ts";
import { environment } from "../system/scope.ts";
import { copyAdmittedFiles } from "./admitted-files.ts";
import { mintReceipt } from "./receipts.ts";
import { endLeftoverGate, type GatePlace, runGate } from "./run-gate.ts";
import { sandboxCommand, workingBubblewrap } from "./sandbox.ts";

export interface Preflight {
  readonly checkout: Checkout;
  /** From origin's default branch, never from the commit under test. */
  readonly config: Config;
  readonly commit: CommitId;
  /** The same history without the work, on which a failed gate is tried too. */
  readonly base: CommitId;
  readonly clone: string;
  /** The clone is at `commit` already, and nothing has run in it. Otherwise it is made afresh. */
  readonly isCloneFresh: boolean;
  readonly clones: string;
  readonly logs: string;
  /** What to do about a failed gate, as a sentence. */
  readonly next: string;
  readonly say: (text: string) => Promise<void> | void;
}

interface Step extends Gate {
  readonly label: string;
}

const PREPARE_TIMEOUT_MS = 30 * 60_000;
const LONGEST_QUEUE_MS = 24 * 60 * 60_000;
const MAX_RUNS_ACROSS_SLEEP = 3;

/** Runs `prepare` and the gates on exactly one commit, one preflight at a time. Gives the receipt's path, or refuses. */
export async function runPreflight(preflight: Preflight): Promise<string> {
  const { checkout, config, commit, clone, say } = preflight;
  const bubblewrap = config.sandbox === "off" ? undefined : await workingBubblewrap();
  if (!bubblewrap && config.sandbox === "required") throw refusal("sandbox-unavailable", {});
  if (config.gates.length === 0) await say("No gates are configured, so nothing checks this work.");
  else if (!bubblewrap) await say("The gates run without a sandbox, so they can read and change whatever you can.");

  return withLock(
    homePath("preflight"),
    async () => {
      await mkdir(preflight.logs, { recursive: true, mode: 0o700 });
      await endLeftoverGate(processFile());
      for (let run = 1; ; run++) {
        if (run > 1 || !preflight.isCloneFresh) await cloneAt(checkout, clone, commit);
        const failed = await runSteps(preflight, await furnish(preflight, clone, bubblewrap));
        if (!failed) return mintReceipt(checkout.root, commit);
        if (failed.sleptThrough && run < MAX_RUNS_ACROSS_SLEEP) {
          await say("The computer slept during that gate, so the gates run again.");
          continue;
        }
        const { step, outcome, log } = failed;
        const code = (await failsOnBase(preflight, step, bubblewrap)) ? "gate-fails-on-base" : "gate-failed";
        throw refusal(
          code,
          { step: step.label, outcome, log, next: preflight.next },
          `$ ${step.run}\n${await logTail(log)}`,
        );
      }
    },
    LONGEST_QUEUE_MS,
  );
}

/** Does `work` while no gate can start. Gives undefined, at once, if one is running. */
export async function unlessGatesRun<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
  return withLock(homePath("preflight"), work, 0).catch((error: unknown) => {
    if (hasCode(error, "ELOCKED")) return undefined;
    throw error;
  });
}

function processFile(): string {
  return homePath("gate-process.json");
}

function stepsOf({ prepare, gates }: Config): Step[] {
  const steps = gates.map((gate) => ({ ...gate, label: `The gate "${gate.name}"` }));
  return prepare
    ? [{ name: "prepare", label: "The prepare step", run: prepare, timeout: PREPARE_TIMEOUT_MS }, ...steps]
    : steps;
}

/** The last things done to a clone from outside. Once a gate has run there, abcd runs no git in it. */
async function furnish(
  { checkout, clones }: Preflight,
  clone: string,
  bubblewrap: string | undefined,
): Promise<GatePlace> {
  const { variables, files, readable } = (await readPersonalSettings(checkout.root)).gates;
  await checkOutSubmodules(clone);
  await copyAdmittedFiles(checkout.root, clone, files);
  const env = gateEnvironment(environment(), variables);
  const sandbox = { clone, cache: join(clones, "cache"), checkout: [checkout.root, checkout.gitFolder], readable, env };
  return {
    clone,
    env,
    wrapper: bubblewrap ? await sandboxCommand({ ...sandbox, bubblewrap }) : [],
    processFile: processFile(),
  };
}

async function runSteps(
  { config, logs, say }: Preflight,
  place: GatePlace,
): Promise<{ step: Step; outcome: string; log: string; sleptThrough: boolean } | undefined> {
  let hasSlept = false;
  for (const [index, step] of stepsOf(config).entries()) {
    const log = join(logs, `${index + 1}-${step.name.replace(/[^\w.-]+/g, "-")}.log`);
    await say(`Running ${step.name}: ${step.run}`);
    const { failure, sleptThrough } = await runGate(step, place, log);
    hasSlept ||= sleptThrough;
    if (failure) return { step, outcome: failure, log, sleptThrough: hasSlept };
  }
  return undefined;
}

/** The earlier steps run too, since a gate may need what they build. */
async function failsOnBase(preflight: Preflight, failed: Step, bubblewrap: string | undefined): Promise<boolean> {
  if (preflight.base === preflight.commit) return false;
  await preflight.say(`${failed.label} did not pass. Trying it on the base, without this work.`);
  const clone = `${preflight.clone}-base`;
  try {
    await cloneAt(preflight.checkout, clone, preflight.base);
    const place = await furnish(preflight, clone, bubblewrap);
    for (const step of stepsOf(preflight.config)) {
      const { failure } = await runGate(step, place, join(preflight.logs, "base.log"));
      if (step.label === failed.label) return failure !== undefined;
    }
    return false;
  } finally {
    await removeFolder(clone);
  }
}
