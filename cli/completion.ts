import type { Argument, Option } from "@commander-js/extra-typings";
import { Exit } from "../domain/exit.ts";
import type { Outcome } from "./output.ts";
import type { Program } from "./program.ts";

type Candidate = readonly [word: string, description?: string];

/** Prints a shell's script or, given the words typed so far, what the last one could become. */
export async function run(
  shell: keyof typeof SCRIPTS,
  words: string[],
  _options: object,
  command: Program,
): Promise<Outcome> {
  const last = words.at(-1);
  if (last === undefined) return { json: { shell, script: SCRIPTS[shell] }, text: SCRIPTS[shell] };
  const all = await candidates(command.parent ?? command, words.slice(0, -1), last);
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
  const { unfinishedItems } = await import("../app/ledger.ts");
  return (await unfinishedItems()).map((item) => [item]);
}

// Each script asks abcd for the candidates, so none goes stale when abcd changes. With none, the shell offers files.

const SCRIPTS = {
  bash: `# Add to ~/.bashrc: eval "$(abcd completion bash)"
_abcd() {
  local IFS=$'\\n'
  COMPREPLY=($(abcd completion bash -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null | cut -f1))
}
complete -o default -F _abcd abcd`,

  zsh: `# Add to ~/.zshrc, after compinit: eval "$(abcd completion zsh)"
_abcd() {
  local -a found
  found=(\${(f)"$(abcd completion zsh -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then
    found=("\${(@)found/$'\\t'/:}")
    _describe abcd found
  else
    _files
  fi
}
compdef _abcd abcd`,

  fish: `# Save it: abcd completion fish > ~/.config/fish/completions/abcd.fish
function __abcd_candidates
  set -l last (commandline -ct)
  abcd completion fish -- (commandline -opc)[2..] "$last" 2>/dev/null
  or __fish_complete_path "$last"
end
complete -c abcd -f -a '(__abcd_candidates)'`,
};
