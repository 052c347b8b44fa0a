import { Exit } from "../exit.ts";
import { blame } from "./entry.ts";

const AGAIN = "To go on, run `abcd ship {item}`.";

export const shipReasons = {
  "no-landing-branch": blame.person(
    "This checkout has no branch {branch}.",
    "Build and check it with `abcd collect {item}`.",
  ),
  "no-receipt": blame.person(
    "{branch} is at {commit}, and the gates have not passed on that commit in this checkout.",
    "Run `abcd preflight {item}`, or send a failure back to the agent with `abcd retry {item}`.",
  ),
  "base-dropped": blame.person(
    "{branch} is built on commits that have since been taken off the default branch, and would bring them back.",
    "Run `abcd collect {item}`, which builds the work on today's default branch.",
  ),
  "landing-behind": blame.person(
    "{branch} on origin has commits that your landing branch lacks, and abcd never forces a push.",
    "Run `abcd collect {item}`, which builds on them and runs the gates again.",
  ),
  "early-push-unanswered": blame.person(
    "This repository is public, so pushing at once publishes the work before your local reviewers have read it.",
    "Add --early-push, or --no-early-push to run the reviewers first. abcd remembers the answer.",
    { exit: Exit.confirm },
  ),
  "signing-failed": blame.machine(
    "git is set to sign commits, and could not sign these. Nothing was pushed.",
    "Run `{command}` from a terminal in which `git commit -S` works.",
  ),
  "bad-branch": blame.person(
    '"{branch}" cannot name this branch.',
    "Give `--branch` a name that git takes and abcd does not use, such as fix/total.",
    { exit: Exit.usage },
  ),
  "branch-taken": blame.person(
    "There is a branch {branch} {where} already, which is not this work's. Nothing was pushed.",
    "Give `--branch` another name.",
  ),
  "still-shipping": blame.person(
    "{item} is being shipped.",
    "Follow it with `abcd ship {item}`, or end it with `abcd cancel {item}`.",
    { exit: Exit.pending },
  ),
  "ship-push-failed": blame.person(
    "The push to {branch} failed, or a hook refused it.",
    "Mend what git reports, then run `abcd ship {item}`.",
  ),
  "ship-not-pushed": blame.person("`abcd ship` pushes from your terminal, and made no push within {deadline}.", AGAIN),
  "pull-closed": blame.person(
    "Pull request #{number} was closed or merged during the reviews.",
    "See the item's state with `abcd show {item}`. `abcd ship {item}` would open a new one.",
  ),
  "pull-moved": blame.person(
    "{branch} changed on origin during the reviews, so the reviews do not cover its latest commit.",
    "Run `abcd collect {item}` to check the new head, then `abcd ship {item}`.",
  ),
  "review-blocks": blame.agent(
    "Findings by {names} block this work.",
    "Send them to the agent with `abcd retry {item}`. To overrule them, {overrule}.",
  ),
  "ship-cancelled": blame.person("The ship was cancelled.", AGAIN),
  "ship-gave-up": blame.machine(
    "A step of `abcd ship` timed out, or lost its worker, every time it was tried.",
    "Look at worker.log in abcd's home, then run `abcd ship {item}`.",
  ),
  "ship-terminated": blame.person("The workflow of `abcd ship` was ended from outside abcd.", AGAIN),
  "prune-unconfirmed": blame.person(
    "Nothing was removed. These branches on origin hold only work that has landed:\n{branches}",
    "To delete them, run `abcd prune --remote --yes`.",
    { exit: Exit.confirm },
  ),
};
