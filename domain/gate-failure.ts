import type { NamedGate } from "./gate-names.ts";
import { BUNDLE_PATH, CONFIG_PATH, LOCAL_FOLDER } from "./paths.ts";
import type { PersonalSettings } from "./personal-settings.ts";
import { indented, listSome } from "./text.ts";

export type Admitted = PersonalSettings["gates"];

/** One thing that a person can admit to gates. */
export interface Need {
  readonly setting: keyof Admitted;
  readonly value: string;
}

/** A command that did not pass on the untouched repository. Part of `init`'s JSON. */
export interface FailedCheck extends NamedGate {
  /** As the end of a sentence. */
  readonly outcome: string;
  readonly log: string;
  readonly tail: string;
  /** Whether it passes with no sandbox, and with the person's own variables and local files. */
  readonly passesOutside: boolean;
  /** It passed until the files that `init` writes were added. */
  readonly passesWithoutAbcd?: true;
  /** What it names that the checkout has, and HEAD lacks. */
  readonly uncommitted: readonly string[];
  /** With these admitted, it was seen to pass. Null if nothing was found that mends it. */
  readonly admit: Partial<Admitted> | null;
}

export function withNeeds(admitted: Admitted, needs: readonly Need[]): Admitted {
  const list = (key: keyof Admitted): string[] => [
    ...admitted[key],
    ...needs.flatMap(({ setting, value }) => (setting === key ? [value] : [])),
  ];
  return { variables: list("variables"), files: list("files"), readable: list("readable") };
}

/** A set from which no need can be left out, by bisection. `passes` holds for all of them, and not for none. */
export async function fewestNeeds(
  needs: readonly Need[],
  passes: (some: readonly Need[]) => Promise<boolean>,
): Promise<Need[]> {
  const kept: Need[] = [];
  let rest = needs;
  do {
    let [failing, passing] = [0, rest.length];
    while (passing - failing > 1) {
      const middle = Math.floor((failing + passing) / 2);
      if (await passes([...kept, ...rest.slice(0, middle)])) passing = middle;
      else failing = middle;
    }
    kept.push(...rest.slice(failing, passing));
    rest = rest.slice(0, failing);
  } while (rest.length > 0 && !(await passes(kept)));
  return kept;
}

/** No agent's work can make such a check pass. */
export function isSetUpFault({ passesOutside, passesWithoutAbcd, outcome }: FailedCheck): boolean {
  return passesOutside || passesWithoutAbcd || /exit code 12[67]$/.test(outcome);
}

export function describeFailure(failure: FailedCheck, limitsHosts: boolean): string {
  const { run, outcome, log, tail, passesOutside, admit, uncommitted } = failure;
  const cause =
    uncommitted.length > 0
      ? ` It names ${listSome(uncommitted)}, which your checkout has and HEAD lacks. Commit what it needs, or list it under gates.files in ${LOCAL_FOLDER}/settings.json.`
      : isSetUpFault(failure)
        ? " A program that it needs is not installed."
        : "";
  const setting = limitsHosts ? 'Add the hosts that it needs to "sandboxHosts", or set' : "Set";
  const failsAnywhere = failure.passesWithoutAbcd
    ? `It passed before abcd's files were added, so they are the cause. Have it pass over .abcd and ${BUNDLE_PATH}, and any other of them that it names.`
    : `It fails outside the sandbox too, in a fresh clone with your own environment.${cause}`;
  const verdict = !passesOutside
    ? failsAnywhere
    : admit
      ? `It passes outside the sandbox, so abcd is the cause. It passed inside with this in ${LOCAL_FOLDER}/settings.json, which an agent's code can then read too:\n${indented(JSON.stringify({ gates: admit }))}`
      : `It passes outside the sandbox, so abcd is the cause. No variable, file or folder that abcd tried mends it. ${setting} "sandbox": "off" in ${CONFIG_PATH}.`;
  return [`\`${run}\` ${outcome}. The log is ${log}`, ...(tail ? [indented(tail)] : []), verdict].join("\n");
}
