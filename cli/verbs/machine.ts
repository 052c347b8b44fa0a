import { type Program, runs, verb } from "../program.ts";

export function declareMachineVerbs(program: Program): void {
  verb(program, "setup", "prepare a session's machine: tools, hooks, the author, and a user in place of root")
    .option("--connector <name>", "from the brief")
    .option("--force", "go ahead although no session is recognised, as in an environment's own set-up script")
    .action(runs(() => import("../cloud/setup.ts")));
  verb(program, "env-check", "list the declared tools that are missing, and fail if a gate needs one").action(
    runs(() => import("../cloud/env-check.ts")),
  );
  verb(program, "as-user", "run a command as the user that `setup` made in place of root")
    .argument("<command...>", "the program and its arguments, after --")
    .passThroughOptions()
    .action(runs(() => import("../cloud/as-user.ts")));
}

export function declareAgentHooks(hook: Program): void {
  verb(hook, "session-start", "when an agent starts: run `setup`, and give it the checklist").action(
    runs(() => import("../cloud/hooks/session-start.ts")),
  );
  verb(hook, "pre-tool-use", "before a tool call: deny skipped hooks, force, and pushes to the default branch").action(
    runs(() => import("../cloud/hooks/pre-tool-use.ts")),
  );
  verb(hook, "stop", "when an agent stops: see that it has handed back").action(
    runs(() => import("../cloud/hooks/stop.ts")),
  );
}
