import { Exit } from "../exit.ts";
import { blame } from "./entry.ts";

/** Refusals that an agent meets inside its session. */
export const sessionReasons = {
  "wrong-place": blame.host(
    "This is not a session of {connector}. Work may start only on the host that it was sent to.",
    "Stop here, and do no work. Send the item with `abcd send`.",
  ),
  "session-as-root": blame.host(
    "No check in a session runs as root, and there is no user to run as.",
    "Run `setup`, which makes one. If that fails, hand back with `--state stopped` and its message.",
  ),
  "author-not-person": blame.host(
    "git's author here is unset, or is not a person.",
    'Do not set one yourself. Hand back with `--state stopped`, saying that the environment needs ABCD_AUTHOR, or the configuration "attribution": "adopt".',
  ),
  "session-cannot-push": blame.host(
    "This machine cannot push to origin, so no work could come back from it.",
    "Do no work. Hand back with `--state stopped`, saying that the machine needs a git login that may push.",
  ),
  "not-begun": blame.agent(
    "`begin` has not run here, so the item is not known.",
    "Add `--item`, `--connector` and `--attempt`, with the values from the brief's first step.",
    { exit: Exit.usage },
  ),
  "work-on-two-branches": blame.agent(
    "{branch} has commits that the current branch lacks, and handing back from here would leave them behind.",
    "Run `git switch {branch}`, cherry-pick anything else that belongs to the work, and hand back again.",
  ),
  "work-uncommitted": blame.agent(
    "Nothing is committed, so there is no work to hand back. These files are changed:",
    "Commit the work and hand back again, or hand back with `--state stopped`.",
  ),
  "report-too-long": blame.agent("The report is over {limit} bytes.", "Shorten its texts, and hand back again.", {
    exit: Exit.usage,
  }),
  "work-push-refused": blame.agent(
    "The push of the work was refused. {fallback}",
    "If you can mend the cause without skipping a hook or forcing a push, do so and hand back again.",
  ),
  "no-ordinary-user": blame.host(
    "This session is root, and no ordinary user could be had: {problem}.",
    "Hand back with `--state stopped` and this message. The machine's image needs `useradd`, or must not start as root.",
  ),
  "gate-tool-missing": blame.host(
    "A gate needs a tool that this machine lacks.",
    "Run `setup`, which installs the tools that have a set-up step. If one is still missing, hand back with `--state stopped` and this message.",
  ),
  "command-not-started": blame.agent(
    "{program} could not be started: {problem}.",
    "Check its name. For shell syntax, use `as-user -- sh -c '<command line>'`.",
  ),
  "guard-hook-skipped": blame.agent(
    "This command skips or switches off the repository's hooks, by {how}. A session skips no hook.",
    "Run it without that, as plain `git commit` or `git push origin HEAD:{branch}`, and mend what a hook reports. If you cannot, hand back with `--state stopped`.",
  ),
  "guard-force-push": blame.agent(
    "This command forces a push, by {how}. Nothing is force-pushed.",
    "Run `git push origin HEAD:{branch}`. If you have rewritten pushed commits, just run `hand-back`, which needs no force.",
  ),
  "guard-default-branch": blame.agent(
    "This command pushes to {defaultBranch}, the default branch. Work lands only through the person's own gates.",
    "Run `git push origin HEAD:{branch}`, or `hand-back`.",
  ),
  "guard-identity": blame.agent(
    "This command changes git's identity, by {how}. Work is taken back only under the person's name, whatever a hook of the host's asks for. A commit that shows as unverified does no harm.",
    "Keep the identity, and go on; for a repository of your own, use `git -C /tmp/<folder>`. If it has been changed already, run `node {bundle} setup`, and then `git commit --amend --no-edit --reset-author`.",
  ),
  "guard-unjudged": blame.host(
    "abcd's guard let a tool call through without judging it, because {why}.",
    "The brief's rules still hold. If the agent program has changed, update abcd, run `abcd init` and commit the result.",
  ),
  "guard-not-begun": blame.agent(
    "`begin` has not run in this clone, so nothing in it would reach the person. If you stop again, the item is handed back as stopped.",
    "Run `{command}`, which brings back any commits that were pushed. Then go on with the brief.",
  ),
  "guard-not-handed-back": blame.agent(
    "You have not handed back your work on {item}, so it would not reach the person. If you stop again, it is handed back as stopped.",
    'Wait for any command that is still running, commit, and run `node {bundle} hand-back --state handed-back --did "<what you did>"`. If the work is not done, use `--state stopped` and say why.',
  ),
  "guard-still-waiting": blame.agent(
    "You have not handed back your work on {item}, and something of yours is still running in the background.",
    "If you are waiting for it, stop again: it will wake you. If it will never end, as a server does not, end it, commit, and run `node {bundle} hand-back`. You are not reminded again.",
  ),
  "guard-model-failed": blame.host(
    "The model's service failed, so abcd handed back the commits so far, as stopped.",
    "Read the report with `abcd show`, then `abcd retry` the item once the service answers.",
  ),
  "guard-handed-back": blame.agent(
    "The agent stopped twice without handing back, so abcd handed back the commits so far, as stopped.",
    "Read them with `abcd show`, then `abcd retry` the item or finish it yourself.",
  ),
};
