import { Argument, Option } from "@commander-js/extra-typings";
import { type Program, runs, verb } from "../program.ts";

export function declareSetUpVerbs(program: Program): void {
  verb(program, "init", "set this repository up, or bring its bundle up to date")
    .option("-y, --yes", "ask nothing; a configuration that is there is kept")
    .option("--gate <commands...>", "the checks that work must pass")
    .option("--agent <command>", "declare a local connector that runs this agent")
    .addOption(
      new Option("--collect <when>", "whether work is checked as soon as it is handed back").choices([
        "auto",
        "manual",
      ] as const),
    )
    .action(runs(() => import("../init/init.ts")));
  verb(program, "demo", "watch a whole hand-off in a scratch repository; needs no account").action(
    runs(() => import("../demo/demo.ts")),
  );
  verb(program, "server", "start, stop or inspect the embedded Temporal server and the worker")
    .addArgument(new Argument("<action>").choices(["start", "stop", "status"] as const))
    .action(runs(() => import("../server.ts")));
  verb(program, "worker", "run the worker in the foreground")
    .addOption(new Option("--background").hideHelp())
    .action(runs(() => import("../worker.ts")));
  verb(program, "ui", "open the Temporal Web UI")
    .argument("[item]", "go to this item's hand-off")
    .action(runs(() => import("../ui.ts")));
}
