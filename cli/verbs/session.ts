import { Option } from "@commander-js/extra-typings";
import { HAND_BACK_KINDS } from "../../domain/hand-back-kinds.ts";
import { type Program, runs, verb } from "../program.ts";

export function declareCloudVerbs(program: Program): void {
  verb(program, "begin", "a session's first step: check that this is the right host, and go to the item's branch")
    .requiredOption("--item <item>", "from the brief")
    .option("--connector <name>", "from the brief")
    .option("--attempt <id>", "from the brief")
    .option("--reservation <commit>", "from the brief")
    .action(runs(() => import("../session.ts"), "begin"));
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
      new Option("--kind <kind>", "why the item needs a person; drains then leave the item alone").choices(
        HAND_BACK_KINDS,
      ),
    )
    .option("--unless-reported", "do nothing if this session has reported already")
    .option("--item <item>", "only where `begin` has not run")
    .option("--connector <name>", "only where `begin` has not run")
    .option("--attempt <id>", "only where `begin` has not run")
    .action(runs(() => import("../hand-back.ts")));
  verb(program, "usage", "print what an agent program used, from its JSON output, as a status script would")
    .argument("<file>", "the output of the agent program")
    .action(runs(() => import("../session.ts"), "usage"));
  declareMachineVerbs(program);
  const hook = program.command("hook").description("what git and an agent program call on an event");
  declareGitHooks(hook);
  declareAgentHooks(hook);
  declareWipGuard(program);
}

function declareMachineVerbs(program: Program): void {
  verb(program, "setup", "prepare a session's machine: tools, hooks, the author, and a user in place of root")
    .option("--connector <name>", "from the brief")
    .option("--force", "go ahead although no session is recognised, as in an environment's own set-up script")
    .action(runs(() => import("../session.ts"), "setup"));
  verb(program, "env-check", "list the declared tools that are missing, and fail if a gate needs one").action(
    runs(() => import("../session.ts"), "envCheck"),
  );
  verb(program, "as-user", "run a command as the user that `setup` made in place of root")
    .argument("<command...>", "the program and its arguments, after --")
    .passThroughOptions()
    .action(runs(() => import("../session.ts"), "asUser"));
}

function declareAgentHooks(hook: Program): void {
  verb(hook, "session-start", "when an agent starts: run `setup`, and give it the checklist").action(
    runs(() => import("../hook.ts"), "sessionStart"),
  );
  verb(
    hook,
    "pre-tool-use",
    "before a tool call: refuse to skip hooks, force a push, change git's identity or push to the default branch",
  ).action(runs(() => import("../hook.ts"), "preToolUse"));
  verb(hook, "stop", "when an agent stops, or its model fails: see that it has handed back").action(
    runs(() => import("../hook.ts"), "stop"),
  );
}

function declareGitHooks(hook: Program): void {
  verb(hook, "post-commit", "git's post-commit hook: push a session's work as it is committed").action(
    runs(() => import("../hook.ts"), "postCommit"),
  );
  verb(hook, "pre-push", "git's pre-push hook: judge and scan the refs on standard input")
    .argument("<remote>", "the remote's name, from git")
    .argument("<url>", "the remote's URL, from git")
    .action(runs(() => import("../hook.ts"), "prePush"));
}

function declareWipGuard(program: Program): void {
  verb(program, "wip-guard", "the required check: fail a work branch, or a change that adds a report")
    .argument("<source-ref>", "the pull request's source branch")
    .argument("<base>", "the commit that it would be merged into")
    .argument("<head>", "its last commit")
    .action(runs(() => import("../session.ts"), "wipGuard"));
}
