import { Argument, Option } from "@commander-js/extra-typings";
import { type Program, runs, verb } from "../program.ts";

export function declareSetUpVerbs(program: Program): void {
  verb(program, "init", "set this repository up, or bring its bundle up to date")
    .option("-y, --yes", "ask nothing; a configuration that is there is kept")
    .option(
      "--gate <commands...>",
      "the checks that work must pass, in place of the detected ones; `name=command` replaces that gate",
    )
    .option("--detect", "look for gates that the configuration lacks")
    .option("--no-check", "do not run the gates first")
    .option("--connector <kind>", "declare this kind of connector")
    .option("--agent <command>", "the agent to run; without --connector, on this computer")
    .option("--hooks", "turn the push hook on in this checkout")
    .option("--drain-rule", "write a strict rule for which issues `abcd drain` may take")
    .addOption(
      new Option("--collect <when>", "whether work is checked as soon as it is handed back").choices([
        "auto",
        "manual",
      ] as const),
    )
    .addOption(
      new Option("--undo", "remove what init wrote").conflicts([
        "gate",
        "detect",
        "connector",
        "agent",
        "collect",
        "drainRule",
        "hooks",
      ]),
    )
    .action(runs(() => import("../init.ts")));
  verb(program, "doctor", "check that this computer and repository are ready")
    .option("--gates", "also run the gates on origin's default branch")
    .option("--live", "also have each local reviewer review a one-line change, which may cost money")
    .addOption(
      new Option(
        "--live-host <connector>",
        "send a throwaway item through this connector, which costs a session",
      ).conflicts("live"),
    )
    .option("-y, --yes", "with --live-host: do not ask first")
    .action(runs(() => import("../doctor.ts")));
  verb(program, "try", "give an agent one task on a scratch copy of this repository; needs no set-up")
    .argument("[task]", "what the agent should do")
    .option("--agent <command>", "the agent to run")
    .option("--gate <commands...>", "the checks that work must pass, in place of the detected ones")
    .option("--no-check", "do not run the gates first")
    .option("--allow-tooling-changes", "let the work change what the gates run")
    .addOption(new Option("--resume <trial>", "go on with an earlier trial").conflicts(["agent", "gate"]))
    .action(runs(() => import("../try.ts")));
  verb(program, "demo", "watch a whole hand-off in a scratch repository; needs no account").action(
    runs(() => import("../demo.ts")),
  );
  verb(program, "server", "manage the embedded Temporal server and the worker")
    .addArgument(
      new Argument("<action>", "`install` makes them start at login").choices([
        "start",
        "stop",
        "status",
        "logs",
        "install",
        "uninstall",
      ] as const),
    )
    .option("--lines <n>", "how much of the worker's log to show (default: 100)")
    .action(runs(() => import("../server.ts")));
  verb(program, "worker", "run the worker in the foreground")
    .addOption(new Option("--background").hideHelp())
    .action(runs(() => import("../worker.ts")));
  verb(program, "ui", "open the Temporal Web UI")
    .argument("[item]", "go to this item's hand-off")
    .action(runs(() => import("../web-ui.ts")));
  verb(program, "completion", "print a shell's completion script, whose first line says how to install it")
    .addArgument(new Argument("<shell>", "the shell").choices(["bash", "zsh", "fish"] as const))
    .argument("[words...]", "used by the script: the words typed so far, after --")
    .action(runs(() => import("../completion.ts")));
}
