import { Command, CommanderError, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { attachUi } from "../app/ui.ts";
import { refusal } from "../domain/refusal.ts";
import manifest from "../package.json" with { type: "json" };
import { note, type Outcome, present, presentFailure, showStatus } from "./output.ts";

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

type Run<Args extends unknown[]> = (...args: Args) => Promise<Outcome>;

/** A verb's action: the file's `run`, or the function that is named. It loads only when it runs, which keeps `--help` and the hooks quick. */
export function runs<Args extends unknown[], Name extends string = "run">(
  load: () => Promise<Record<NoInfer<Name>, Run<Args>>>,
  name = "run" as Name,
): (this: Program, ...args: Args) => Promise<void> {
  return async function (...args) {
    present(await (await load())[name](...args), this.opts().json === true);
  };
}

export async function runProgram(program: Program): Promise<void> {
  // `abcd list | head` closes the pipe early, which is no fault.
  process.stdout.on("error", () => process.exit());
  attachUi({
    note,
    status: showStatus,
    showsStatus: process.stderr.isTTY === true,
    ask: async (question) => (await import("./input.ts")).ask(question),
  });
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
  const { maskTyped } = await import("../app/scan.ts");
  const problem = error.code === "commander.help" ? "A command is missing." : error.message.replace(/^error: /, "");
  const known = program.commands.find((command) => command.name() === process.argv[2]);
  return refusal("usage", { problem: await maskTyped(problem), verb: known?.name() ?? "<command>" });
}
