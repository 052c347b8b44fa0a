import { Argument } from "@commander-js/extra-typings";
import { type Program, runs, verb } from "../program.ts";

export function declareSync(program: Program): void {
  verb(program, "sync", "push and pull your checklists and the data for `abcd stats`, through a private repository")
    .addArgument(
      new Argument("[action]", "`init` turns it on; with none, it syncs now").choices([
        "init",
        "status",
        "off",
      ] as const),
    )
    .argument("[remote]", "for init: a private git repository of your own")
    .option("--skip-file <path...>", "leave this file out from now on")
    .option("--include-file <path...>", "sync a file that was left out")
    .action(runs(() => import("../sync.ts")));
}
