import { columns, indented } from "./text.ts";

export interface NamedGate {
  readonly name: string;
  readonly run: string;
}

/** Words that only run what follows them. */
const RUNNERS = new Set(
  "npm pnpm yarn bun npx bunx deno node make just go cargo uv poetry python python3 bundle sh bash env run exec".split(
    " ",
  ),
);
const LONGEST_NAME = 40;

/** A command's words, after the variables that it sets. */
export function commandWords(command: string): string[] {
  return command
    .trim()
    .replace(/^(?:\w+=(?:"[^"]*"|'[^']*'|\S*)\s+)*/, "")
    .split(/\s+/);
}

/** What a person would call this check: `npm run lint` is lint, and `./scripts/ci.sh` is ci. */
export function gateName(command: string): string {
  const words = commandWords(command.replace(/^\s*cd\s+\S+\s*&&/, ""));
  const names = words.map((word) => word.replace(/^.*\//, "").replace(/\.\w+$/, ""));
  const telling = names.find((name) => /^\w/.test(name) && !RUNNERS.has(name));
  const chosen = words.includes("--test") ? "test" : (telling ?? names[0] ?? "");
  return (chosen.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "gate").slice(0, LONGEST_NAME);
}

/** Numbers each gate whose name an earlier one, or one of `taken`, has already. */
export function withDistinctNames(gates: readonly NamedGate[], taken: readonly string[] = []): NamedGate[] {
  const used = new Set(taken);
  return gates.map(({ name: wanted, run }) => {
    let name = wanted;
    for (let number = 2; used.has(name); number++) name = `${wanted}-${number}`;
    used.add(name);
    return { name, run };
  });
}

export const PREPARE = "prepare";
const USUAL_NAME = /^(?:prepare|format|lint|vet|typecheck|check|build|test)$|-/;
const USUAL_VALUE = /^(?:true|false|yes|no|on|off|test|\d+|["'].*|)$/;

/** `test=npm test` names its gate. `CI=1 npm test` only sets a variable, as in a shell. */
function splitName(typed: string, declared: readonly NamedGate[]): { name?: string; run: string } {
  const [, name = "", run = ""] = /^([^=]+)=(.*)$/s.exec(typed) ?? [];
  const [first = "", second] = run.split(/\s+/);
  const setsVariable = USUAL_VALUE.test(first) || (!RUNNERS.has(first) && RUNNERS.has(second ?? ""));
  // A command that only sets a variable would pass whatever the work is.
  const isNew =
    second === undefined
      ? /^[\w-]{1,40}$/.test(name)
      : /^[a-z][a-z0-9-]{0,39}$/.test(name) && (USUAL_NAME.test(name) || !setsVariable);
  return isNew || declared.some((gate) => gate.name === name) ? { name, run: run.trim() } : { run: typed };
}

/** The gates that these words add to `declared`, or replace in it by name. */
export function gatesFor(commands: readonly string[], declared: readonly NamedGate[] = []): NamedGate[] {
  const typed = [...new Set(commands.map((command) => command.trim()))].map((command) => splitName(command, declared));
  const taken = [PREPARE, ...[...declared, ...typed].flatMap(({ name }) => name ?? [])];
  const gates = new Map<string, NamedGate>();
  for (const { name, run } of typed) {
    if (!name && declared.some((gate) => gate.run === run)) continue;
    const [gate] = name
      ? [{ name, run }]
      : withDistinctNames([{ name: gateName(run), run }], [...taken, ...gates.keys()]);
    if (gate) gates.set(gate.name, gate);
  }
  return [...gates.values()];
}

export function describeGates({ prepare, gates }: { prepare?: string | null; gates: readonly NamedGate[] }): string {
  if (gates.length === 0)
    return 'No gates were found, so nothing will check an agent\'s work. Name one with `--gate "<command>"`.';
  const steps = [...(prepare ? [{ name: "prepare", run: prepare }] : []), ...gates];
  return `Work must pass:\n${indented(columns(steps.map(({ name, run }) => [name, run])).join("\n"))}`;
}
