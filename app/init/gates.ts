import { withProof } from "../../adapters/gates/proof.ts";
import { openOwnCheckout } from "../../adapters/git/checkout.ts";
import { resolveCommit } from "../../adapters/git/history.ts";
import type { Config } from "../../domain/config.ts";
import { chooseGates, chooseSetups, type Detected } from "../../domain/detect/detect.ts";
import { describeFailure, type FailedCheck, isSetUpFault } from "../../domain/gate-failure.ts";
import { gateName, gatesFor, type NamedGate, PREPARE } from "../../domain/gate-names.ts";
import { misuse } from "../../domain/refusal.ts";
import { indented, shellWord } from "../../domain/text.ts";
import { untilInterrupted } from "../interrupt.ts";
import { ui } from "../ui.ts";
import { detectChecks } from "./detect.ts";

export interface GateOptions {
  readonly gate?: readonly string[];
  /** Look for checks that an existing configuration lacks. */
  readonly detect?: true;
  /** False runs nothing. True runs an existing configuration's gates even if none is added. */
  readonly check?: boolean;
  /** Where no guess at the tests passes, one stays: the task may be to mend them. */
  readonly keepsRedTests?: true;
}

export interface SettledGates {
  /** What is to be written: a new `prepare`, and the gates that are new or replaced. */
  readonly prepare: string | undefined;
  readonly gates: readonly NamedGate[];
  readonly passed: readonly NamedGate[];
  /** The guesses that failed. */
  readonly leftOut: readonly FailedCheck[];
  /** The person's own commands that failed. They are kept. */
  readonly failing: readonly FailedCheck[];
  readonly notes: readonly string[];
}

/** What `init` was asked to run, read before any question is put. */
export interface GatePlan {
  readonly existing: Config | undefined;
  readonly prepare: string | undefined;
  readonly written: readonly NamedGate[];
  readonly detected: Detected;
  readonly wantsGuesses: boolean;
  readonly isTried: boolean;
  readonly keepsRedTests: boolean;
}

export async function planGates(root: string, existing: Config | undefined, options: GateOptions): Promise<GatePlan> {
  const typed = gatesFor(options.gate ?? [], existing?.gates);
  if (typed.some(({ run }) => run === "")) throw misuse("init", "A command given to --gate is blank.");
  const isGate = ({ name }: NamedGate): boolean =>
    name !== PREPARE || existing?.gates.some((gate) => gate.name === name) === true;
  const [written, prepare] = [typed.filter(isGate), typed.find((step) => !isGate(step))?.run];
  const wantsGuesses = options.detect ?? (!existing && written.length === 0);
  const looks = wantsGuesses || (!existing && !prepare);
  const detected = looks ? await detectChecks(root) : { tasks: [], ecosystems: [], lastResorts: [] };
  const hasGuesses = Object.values(detected).flat().length > 0;
  const isTried =
    options.check !== false && (typed.length > 0 || hasGuesses || (options.check === true && existing !== undefined));
  return { existing, prepare, written, detected, wantsGuesses, isTried, keepsRedTests: options.keepsRedTests === true };
}

/** Tries the plan on HEAD. It keeps the guesses that pass, and all that the person wrote. */
export async function settleGates(root: string, plan: GatePlan): Promise<SettledGates> {
  const commit = await resolveCommit(root, "HEAD");
  if (!plan.isTried || !commit) {
    const settled = await choose(plan, async () => undefined);
    const unproved = settled.gates.length > 0 ? ["The gates were not run. `abcd preflight --edited` runs them."] : [];
    return { ...settled, passed: [], notes: [...settled.notes, ...unproved] };
  }
  const checkout = await openOwnCheckout(root);
  ui.note("Running the checks on a clean copy of HEAD, as gates would run. `--no-check` skips this.");
  const proof = {
    checkout,
    commit,
    config: plan.existing ?? { sandbox: "auto" as const },
    say: ui.note,
    logs: "init-logs",
  };
  return untilInterrupted(() => withProof(proof, (tryCheck) => choose(plan, tryCheck)));
}

async function choose(
  { existing, prepare: typedPrepare, written, detected, wantsGuesses, keepsRedTests }: GatePlan,
  tryCheck: (step: NamedGate) => Promise<FailedCheck | undefined>,
): Promise<SettledGates> {
  const [leftOut, failing]: [FailedCheck[], FailedCheck[]] = [[], []];
  const passes =
    (failures: FailedCheck[]) =>
    async (step: NamedGate): Promise<boolean> => {
      const failure = await tryCheck(step);
      if (failure) failures.push(failure);
      return !failure;
    };
  const before = existing?.gates ?? [];
  const replaced = before.map((gate) => ({ ...gate, ...written.find(({ name }) => name === gate.name) }));
  const added = written.filter(({ name }) => !before.some((gate) => gate.name === name));
  const own = [...replaced, ...added];
  const ownPrepare = typedPrepare ?? existing?.prepare;

  const isPrepared = !ownPrepare || (await passes(failing)({ name: PREPARE, run: ownPrepare }));
  const ready = isPrepared ? await chooseSetups(detected, passes(leftOut), ownPrepare) : undefined;
  const passed: NamedGate[] = [];
  for (const gate of ready ? own : []) if (await passes(failing)(gate)) passed.push(gate);
  const guessed = ready && wantsGuesses ? await chooseGates(ready, passes(leftOut), own) : [];
  const isTest = ({ name }: NamedGate): boolean => /\b(?:test|unit)/.test(name);
  const tests = keepsRedTests && !guessed.some(isTest) ? leftOut.filter(isTest) : [];
  const red = [...tests.filter((failure) => !isSetUpFault(failure)), ...tests].slice(0, 1);

  const prepare = ready?.prepare ?? ownPrepare;
  const notes = added.flatMap(({ name, run }) => {
    const twin = before.find((gate) => gate.name === gateName(run) && name.startsWith(`${gate.name}-`));
    return twin
      ? [
          `${name} was added beside ${twin.name}. To replace a gate, name it: --gate ${shellWord(`${twin.name}=<command>`)}`,
        ]
      : [];
  });
  return {
    prepare: prepare === existing?.prepare ? undefined : prepare,
    gates: [...written, ...guessed, ...red.map(({ name, run }) => ({ name, run }))],
    passed: [...passed, ...guessed],
    leftOut: leftOut.filter((failure) => !red.includes(failure)),
    failing: [...failing, ...red],
    notes,
  };
}

/** What failed, why, and how to go on. */
export function describeFailures(
  { leftOut, failing }: Pick<SettledGates, "leftOut" | "failing">,
  config?: Pick<Config, "sandboxHosts">,
): string[] {
  const entry =
    (heading: string) =>
    (failure: FailedCheck): string =>
      `${heading} ${failure.name}:\n${indented(describeFailure(failure, config?.sandboxHosts !== undefined))}`;
  return [...leftOut.map(entry("Left out")), ...failing.map(entry("Kept, but it does not pass:"))];
}
