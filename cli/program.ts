import { Command, CommanderError, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { refusal } from "../domain/refusal.ts";
import manifest from "../package.json" with { type: "json" };
import { type Outcome, present, presentFailure } from "./output.ts";

export type Program = CommandUnknownOpts;
type Verb = Command<[], { json?: true }>;

export function createProgram(description: string): Program {
  return new Command("abcd")
    .description(description)
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError: () => {} });
}

export function verb(parent: Program, name: string, description: string): Verb {
  return parent.command(name).description(description).option("--json", "print one JSON value") as Verb;
}

/** A verb's action. Its code loads only when it runs, which keeps `--help` and the hooks quick. */
export function runs<Args extends unknown[]>(
  load: () => Promise<{ run: (...args: Args) => Promise<Outcome> }>,
): (this: Program, ...args: Args) => Promise<void> {
  return async function (...args) {
    const { run } = await load();
    present(await run(...args), this.opts().json === true);
  };
}

export async function runProgram(program: Program): Promise<void> {
  // `abcd list | head` closes the pipe early, which is no fault.
  process.stdout.on("error", () => process.exit());
  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    presentFailure(
      error instanceof CommanderError ? await usageRefusal(program, error) : error,
      process.argv.includes("--json"),
    );
  }
}

async function usageRefusal(program: Program, error: CommanderError): Promise<Error> {
  // The parser quotes what was typed, which may be a credential in the wrong place.
  const { maskText } = await import("../activities/scan/text.ts");
  const problem = error.code === "commander.help" ? "A verb is missing." : error.message.replace(/^error: /, "");
  const known = program.commands.find((command) => command.name() === process.argv[2]);
  return refusal("usage", { problem: await maskText(problem), verb: known?.name() ?? "<verb>" });
}
