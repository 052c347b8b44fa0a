import { mkdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { NOTHING_CHECKED, noteOnChangedFiles, noteOnFilter, noteOnFlake } from "../../domain/hand-off/notes.ts";
import { type Refusal, refusal } from "../../domain/refusal.ts";
import { listSome } from "../../domain/text.ts";
import { cloneAt } from "../git/clone.ts";
import { maskText } from "../scan/text.ts";
import { logTail } from "../system/files.ts";
import { endLeftoverCommand, runLogged } from "../system/run-logged.ts";
import { maskAdmitted } from "./admitted.ts";
import { type BaseRun, baseRun } from "./base-run.ts";
import { recordFlake } from "./flakes.ts";
import {
  type GateClone,
  type GateStep,
  gateProcessFile,
  type Preflight,
  prepareGateClone,
  stepsOf,
} from "./gate-clone.ts";
import { recordFailure, recordPass, recordSeenToPass } from "./receipts.ts";
import { findSandbox } from "./sandbox.ts";
import { inTurn } from "./turns.ts";

export interface PassedGates {
  /** The receipt's path; empty after a rehearsal. */
  readonly receipt: string;
  /** What the person should know of this pass. */
  readonly notes: string[];
}

interface GateFailure {
  readonly code: "gate-failed" | "gate-fails-on-base";
  readonly step: GateStep;
  /** As the end of a sentence. */
  readonly outcome: string;
  readonly log: string;
  /** The tracked files that it changed, where that is the failure. */
  readonly changed?: readonly string[];
}

const MOST_SLEEPS = 2;
const CHANGED_FILES = "changed tracked files, so what it passed is not what would land";

/** Runs `prepare` and the gates on exactly one commit, one preflight at a time. Refuses unless they pass. */
export async function runPreflight(preflight: Preflight): Promise<PassedGates> {
  const { checkout, config, commit, clone, clones, say } = preflight;
  const sandbox = await findSandbox(config);
  if (config.gates.length > 0 && !sandbox)
    await say("The gates run without a sandbox, so they can read and change whatever you can.");
  const setting = { checkout, clones, sandbox };

  async function runInTurn(): Promise<PassedGates> {
    await mkdir(preflight.logs, { recursive: true, mode: 0o700 });
    await endLeftoverCommand(gateProcessFile());
    const failedOnce = new Map<string, GateFailure>();
    for (let [run, sleeps] = [1, 0]; ; run++) {
      if (run > 1 || !preflight.isCloneFresh) await cloneAt(checkout, clone, commit, { isOwn: preflight.isRehearsal });
      const [work, base] = [await prepareGateClone(setting, clone), baseRun(preflight, setting)];
      const outcome = await runSteps(preflight, work, base, sleeps < MOST_SLEEPS, failedOnce).finally(() =>
        Promise.all([work.close(), base.close()]),
      );
      if (outcome === "slept") {
        sleeps++;
        await say("The computer slept during that gate, so the gates run again.");
      } else if (Array.isArray(outcome)) {
        if (preflight.isRehearsal) await recordSeenToPass(checkout, config);
        return { receipt: preflight.isRehearsal ? "" : await recordPass(checkout, commit, config), notes: outcome };
      } else if (!failedOnce.has(outcome.step.label) && (await mayBeFlaky(preflight, outcome))) {
        // In a fresh clone, so that nothing passes on what its own failure left behind.
        await say(`${outcome.step.label} may be flaky, so the gates run once more.`);
        const log = outcome.log.replace(/\.log$/, "-first.log");
        await rename(outcome.log, log);
        failedOnce.set(outcome.step.label, { ...outcome, log });
      } else {
        if (!preflight.isRehearsal) await recordFailure(checkout, commit);
        throw await refusalFor(preflight, outcome, work.unappliedFilters);
      }
    }
  }
  return inTurn(runInTurn);
}

async function mayBeFlaky({ whenFailed, runsAgain }: Preflight, { code, changed }: GateFailure): Promise<boolean> {
  if (code !== "gate-failed" || changed) return false;
  return whenFailed ? (await whenFailed()) === "run-again" : runsAgain === true;
}

/** Gives the notes on a pass, or the first failure. */
async function runSteps(
  { checkout, config, commit, base: baseCommit, logs, say, whenFailed }: Preflight,
  work: GateClone,
  base: BaseRun,
  maySleep: boolean,
  failedOnce: ReadonlyMap<string, GateFailure>,
): Promise<string[] | GateFailure | "slept"> {
  const notes = [...(config.gates.length === 0 ? [NOTHING_CHECKED] : []), ...work.unappliedFilters.map(noteOnFilter)];
  const hasWork = baseCommit !== commit;
  let hasSlept = false;
  for (const [index, step] of stepsOf(config).entries()) {
    const log = join(logs, `${index + 1}-${step.name.replace(/[^\w.-]+/g, "-")}.log`);
    await say(`Running ${step.name}: ${step.run}`);
    const { failure, sleptThrough } = await runLogged(step, work, log);
    const first = failedOnce.get(step.label);
    hasSlept ||= sleptThrough;
    if (failure && hasSlept && maySleep) return "slept";
    if (failure) {
      const triesBase = hasWork && !whenFailed && !first;
      if (triesBase) await say(`${step.label} did not pass. Trying it on the base, without this work.`);
      return {
        code: triesBase && (await base.fails(index)) ? "gate-fails-on-base" : "gate-failed",
        step,
        outcome: failure,
        log,
      };
    }
    if (first) notes.push(noteOnFlake(step.label, first.log, log));
    // Counted on the run after its failure alone, however many others fail once too.
    if (first && [...failedOnce.values()].at(-1) === first) await recordFlake(checkout, step.name);

    const paths = await work.files.newlyChanged();
    if (paths.length === 0) continue;
    if (hasWork) await say(`${step.label} changed tracked files. Trying it on the base, without this work.`);
    const changed = hasWork ? await base.changedForWorkAlone(index, paths, work) : [];
    if (changed.length > 0) return { code: "gate-failed", step, outcome: CHANGED_FILES, log, changed };
    notes.push(await maskText(noteOnChangedFiles(step.label, paths)));
  }
  return notes;
}

async function refusalFor(
  { checkout, next }: Preflight,
  { code, step, outcome, log, changed }: GateFailure,
  unappliedFilters: readonly string[],
): Promise<Refusal> {
  const tail = await maskAdmitted(checkout.root, await logTail(log));
  const detail = [
    ...unappliedFilters.map(noteOnFilter),
    ...(changed ? [`It changed: ${listSome(changed)}`] : []),
    `$ ${step.run}`,
    tail,
  ];
  return refusal(code, { step: step.label, outcome, log, next }, detail.join("\n"));
}
