import { type NamedGate, PREPARE, withDistinctNames } from "../gate-names.ts";
import type { RootFiles } from "../scaffold/root-files.ts";
import { ciSteps } from "./ci.ts";
import { cargo, cmake, go, java } from "./compiled.ts";
import { type Clues, type Ecosystem, type Guess, KINDS } from "./guess.ts";
import { javaScript } from "./javascript.ts";
import { python } from "./python.ts";
import { lastResorts, taskRunnerChecks } from "./task-runners.ts";

/** All that may be a repository's checks. */
export interface Detected {
  /** One of these that passes stands in for every ecosystem's checks of its kind. */
  readonly tasks: readonly Guess[];
  readonly ecosystems: readonly Ecosystem[];
  /** For a kind of which nothing else passes. */
  readonly lastResorts: readonly Guess[];
}

export function detect(files: RootFiles, ci: RootFiles, isInstalled: Clues["isInstalled"]): Detected {
  const mentions = (words: RegExp): boolean => [...ci.values()].some((text) => words.test(text));
  const clues = { files, steps: ciSteps(ci), mentions, isInstalled };
  const ecosystems = [javaScript, go, cargo, java, python].flatMap((find) => find(clues) ?? []);
  const hasTests = ecosystems.some(({ setups }) => setups[0]?.guesses.some(({ kind }) => kind === "test"));
  return {
    tasks: taskRunnerChecks(clues),
    lastResorts: lastResorts(clues),
    ecosystems: [...ecosystems, ...(hasTests ? [] : [cmake(clues) ?? []].flat())],
  };
}

/** The first `prepare` that passes in each ecosystem. `declared` is one that has run already. */
export async function chooseSetups(
  { ecosystems, ...rest }: Detected,
  passes: (step: NamedGate) => Promise<boolean>,
  declared = "",
): Promise<Detected & { readonly prepare: string | undefined }> {
  const prepares = declared ? [declared] : [];
  const ready: Ecosystem[] = [];
  for (const { name, setups } of ecosystems) {
    let chosen = setups.find(({ prepare }) => prepare && declared.includes(prepare));
    for (const setup of setups) {
      if (chosen || (setup.prepare && !(await passes({ name: PREPARE, run: setup.prepare })))) continue;
      chosen = setup;
      if (setup.prepare) prepares.push(setup.prepare);
    }
    if (chosen) ready.push({ name, setups: [chosen] });
  }
  return { ...rest, ecosystems: ready, prepare: prepares.join(" && ") || undefined };
}

/** The first check of each kind that passes, but for those that `declared` has already. */
export async function chooseGates(
  { tasks, ecosystems, lastResorts: others }: Detected,
  passes: (step: NamedGate) => Promise<boolean>,
  declared: readonly NamedGate[] = [],
): Promise<NamedGate[]> {
  const gates: NamedGate[] = [];
  const tried = new Set<string>();
  async function takeFirst(guesses: readonly Guess[], prefix = ""): Promise<boolean> {
    const steps = guesses.map(({ kind, name = kind, run }) => ({ name: prefix + name, run }));
    if (steps.some((step) => declared.some(({ name, run }) => name === step.name || run === step.run))) return true;
    for (const step of steps) {
      if (tried.has(step.run)) continue;
      tried.add(step.run);
      if (await passes(step)) return gates.push(step) > 0;
    }
    return false;
  }

  for (const kind of KINDS) {
    const ofKind = (guesses: readonly Guess[] = []): Guess[] => guesses.filter((guess) => guess.kind === kind);
    if (await takeFirst(ofKind(tasks))) continue;
    const taken: boolean[] = [];
    for (const { name, setups } of ecosystems)
      taken.push(await takeFirst(ofKind(setups[0]?.guesses), ecosystems.length > 1 ? `${name}-` : ""));
    if (!taken.includes(true)) await takeFirst(ofKind(others));
  }
  return withDistinctNames(
    gates,
    declared.map(({ name }) => name),
  );
}
