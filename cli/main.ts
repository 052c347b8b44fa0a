import type { Command } from "@commander-js/extra-typings";
import { createProgram, type Program, runProgram, runs } from "./program.ts";
import { declareProgram } from "./verbs/all.ts";

const hasNoVerb = process.argv.slice(2).every((word) => word === "--json" || word === "--everywhere");
void runProgram(hasNoVerb ? declareReturnList() : declareProgram());

/** `abcd` with no verb. As an action of the main program, it would turn each mistyped verb into an excess argument. */
export function declareReturnList(): Program {
  return (createProgram("The return list.") as Command)
    .option("--json")
    .option("--everywhere")
    .action(runs(() => import("./return-list.ts")));
}
