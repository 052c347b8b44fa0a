import type { Argument, Option } from "@commander-js/extra-typings";
import { Exit } from "../../domain/exit.ts";
import { declareProgram } from "../declare.ts";
import type { Outcome } from "../output.ts";
import type { Program } from "../program.ts";
import { SCRIPTS } from "./scripts.ts";

type Candidate = readonly [word: string, description?: string];

/** Prints a shell's script or, given the words typed so far, what the last one could become. */
export async function run(shell: keyof typeof SCRIPTS, words: string[]): Promise<Outcome> {
  const last = words.at(-1);
  if (last === undefined) return { json: { shell, script: SCRIPTS[shell] }, text: SCRIPTS[shell] };
  const all = await candidates(declareProgram(), words.slice(0, -1), last);
  const found = all.filter(([word]) => word.startsWith(last));
  return {
    json: found.map(([word]) => word),
    text: found.map((candidate) => candidate.join("\t")).join("\n"),
    exit: found.length > 0 ? Exit.done : Exit.refused,
  };
}

async function candidates(command: Program, before: readonly string[], last: string): Promise<Candidate[]> {
  const verb = command.commands.find((each) => each.name() === before[0]);
  if (verb) return candidates(verb, before.slice(1), last);
  const help = command.createHelp();
  if (last.startsWith("-"))
    return help.visibleOptions(command).map(({ long = "", description }) => [long, description]);
  if (command.commands.length > 0)
    return help.visibleCommands(command).map((each) => [each.name(), each.description()]);

  const takingValue = (word: string | undefined): Option | undefined =>
    command.options.find(({ long, required }) => required && long === word);
  const given = before.filter((word, index) => !word.startsWith("-") && !takingValue(before[index - 1]));
  const { registeredArguments } = command;
  const argument = registeredArguments[given.length] ?? registeredArguments.find(({ variadic }) => variadic);
  return valuesOf(takingValue(before.at(-1)) ?? argument);
}

async function valuesOf(slot: Option | Argument | undefined): Promise<Candidate[]> {
  if (!slot?.name().match(/^items?$/)) return slot?.argChoices?.map((choice) => [choice]) ?? [];
  const { unfinishedItems } = await import("./items.ts");
  return (await unfinishedItems()).map((item) => [item]);
}
