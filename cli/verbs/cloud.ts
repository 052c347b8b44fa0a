import { Option } from "@commander-js/extra-typings";
import { HAND_BACK_KINDS } from "../../domain/hand-back-kinds.ts";
import { type Program, runs, verb } from "../program.ts";
import { declareAgentHooks, declareMachineVerbs } from "./machine.ts";
import { declarePrePush, declareWipGuard } from "./push.ts";

export function declareCloudVerbs(program: Program): void {
  verb(program, "begin", "a session's first step: check the place, and go to the item's branch")
    .requiredOption("--item <item>", "from the brief")
    .option("--connector <name>", "from the brief")
    .option("--attempt <id>", "from the brief")
    .option("--reservation <commit>", "from the brief")
    .action(runs(() => import("../cloud/begin.ts")));
  verb(program, "hand-back", "a session's last step: commit the report, and push the branch")
    .addOption(
      new Option("--state <state>", "whether the work is done")
        .choices(["handed-back", "stopped"] as const)
        .makeOptionMandatory(),
    )
    .option("--did <text>", "what the session did")
    .option("--failed <text>", "what failed")
    .option("--needs <text>", "what it needs from the person")
    .addOption(new Option("--did-file <file>", "the same from a file").conflicts("did"))
    .addOption(new Option("--failed-file <file>", "the same from a file").conflicts("failed"))
    .addOption(new Option("--needs-file <file>", "the same from a file").conflicts("needs"))
    .addOption(
      new Option("--kind <kind>", "why the item needs a person; keeps drains from it").choices(HAND_BACK_KINDS),
    )
    .option("--unless-reported", "do nothing if this session has reported already")
    .option("--item <item>", "only where `begin` has not run")
    .option("--connector <name>", "only where `begin` has not run")
    .option("--attempt <id>", "only where `begin` has not run")
    .action(runs(() => import("../cloud/hand-back.ts")));
  declareMachineVerbs(program);
  const hook = program.command("hook").description("what git and an agent program call on an event");
  declarePrePush(hook);
  declareAgentHooks(hook);
  declareWipGuard(program);
}
