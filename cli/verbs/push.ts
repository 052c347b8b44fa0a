import { type Program, runs, verb } from "../program.ts";

export function declarePrePush(hook: Program): void {
  verb(hook, "pre-push", "git's pre-push hook: judge and scan the refs on standard input")
    .argument("<remote>", "the remote's name, from git")
    .argument("<url>", "the remote's URL, from git")
    .action(runs(() => import("../cloud/pre-push.ts")));
}

export function declareWipGuard(program: Program): void {
  verb(program, "wip-guard", "the required check: fail a work-in-progress branch, or a change that adds a report")
    .argument("<source-ref>", "the pull request's source branch")
    .argument("<base>", "the commit that it would be merged into")
    .argument("<head>", "its last commit")
    .action(runs(() => import("../cloud/wip-guard.ts")));
}
