import { createProgram, type Program, runs, verb } from "../program.ts";

export function declareAway(program: Program): void {
  verb(program, "away", "before you leave: list what will stall, each with its fix")
    .requiredOption("--until <time...>", "when you are back: 8h, 07:30, monday 9am or an RFC 3339 time")
    .action(runs(() => import("../away/away.ts")));
  program.addHelpText("after", "\nWith no verb, abcd lists what is ready to land, what needs you and what is working.");
}

/** `abcd` with no verb. As an action of the main program, it would turn each mistyped verb into an excess argument. */
export function declareReturnList(): Program {
  return createProgram("The return list.")
    .option("--json")
    .action(runs(() => import("../away/return-list.ts")));
}
