import { Argument } from "@commander-js/extra-typings";
import { type Program, runs, verb } from "../program.ts";

export function declareDrain(program: Program): void {
  verb(program, "drain", "work the backlog unattended, taking only what needs no decision")
    .addArgument(
      new Argument("[action]", "act on the drain that was started").choices([
        "status",
        "pause",
        "resume",
        "stop",
      ] as const),
    )
    .option("--dry-run", "say what would become of each open issue, and start nothing")
    .option("--parallel <n>", "hand-offs at a time (default: 1)")
    .option("--max <n>", "start at most this many hand-offs")
    .option("--for <duration>", "start none after this long")
    .option("--connector <name>", "where the sessions run, when several connectors are declared")
    .option("--wait", "follow the drain until it ends or pauses")
    .action(runs(() => import("../drain/drain.ts")));
}
