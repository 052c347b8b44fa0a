import { Exit } from "../exit.ts";
import type { ReasonTable } from "./entry.ts";

/** What preparing a session's machine can run into, and what the guard says there. */
export const machineReasons = {
  "no-ordinary-user": {
    exit: Exit.refused,
    blame: "host",
    cause: "This session is root, and no ordinary user could be had: {problem}.",
    fix: "Hand back with `--state stopped` and this message. The machine's image needs `useradd`, or must not start as root.",
  },
  "gate-tool-missing": {
    exit: Exit.refused,
    blame: "host",
    cause: "A gate needs a tool that this machine lacks.",
    fix: "Run `setup`, which installs the tools that have a set-up step. If one is still missing, hand back with `--state stopped` and this message.",
  },
  "command-not-started": {
    exit: Exit.refused,
    blame: "agent",
    cause: "{program} could not be started: {problem}.",
    fix: "Check its name. For shell syntax, use `as-user -- sh -c '<command line>'`.",
  },
  "guard-hook-skipped": {
    exit: Exit.refused,
    blame: "agent",
    cause: "This command skips or switches off the repository's hooks, by {how}. A session skips no hook.",
    fix: "Run it without that, as plain `git commit` or `git push origin HEAD:{branch}`, and mend what a hook reports. If you cannot, hand back with `--state stopped`.",
  },
  "guard-force-push": {
    exit: Exit.refused,
    blame: "agent",
    cause: "This command forces a push, by {how}. Nothing is force-pushed.",
    fix: "Run `git push origin HEAD:{branch}`. If you have rewritten pushed commits, just run `hand-back`, which needs no force.",
  },
  "guard-default-branch": {
    exit: Exit.refused,
    blame: "agent",
    cause:
      "This command pushes to {defaultBranch}, the default branch. Work lands only through the person's own gates.",
    fix: "Run `git push origin HEAD:{branch}`, or `hand-back`.",
  },
  "guard-unjudged": {
    exit: Exit.refused,
    blame: "host",
    cause: "abcd's guard let a tool call through without judging it, because {why}.",
    fix: "The brief's rules still hold. If the agent program has changed, update abcd, run `abcd init` and commit the result.",
  },
  "guard-not-handed-back": {
    exit: Exit.refused,
    blame: "agent",
    cause:
      "You have not handed back your work on {item}, so it would not reach the person. If you stop again, it is handed back as stopped.",
    fix: 'Wait for any command that is still running, commit, and run `node {bundle} hand-back --state handed-back --did "<what you did>"`. If the work is not done, use `--state stopped` and say why.',
  },
  "guard-handed-back": {
    exit: Exit.refused,
    blame: "agent",
    cause: "The agent stopped twice without handing back, so abcd handed back the commits so far, as stopped.",
    fix: "Read them with `abcd show`, then `abcd retry` the item or finish it yourself.",
  },
} as const satisfies ReasonTable;
